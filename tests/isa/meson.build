unit_tests += {'isa': files('test-isa.c')}
