unit_tests += {'loops': files('test-loops.c'), 'figures': files('test-figures.c')}
