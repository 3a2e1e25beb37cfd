unit_tests += {'cli': files('test-cli.c', 'support-cli.c'), 'cli-run': files('test-run.c', 'support-cli.c')}
unit_tests += {'cli-optimize': files('test-optimize.c', 'support-cli.c')}
unit_tests += {'cli-paths': files('test-paths.c', 'support-cli.c')}
unit_tests += {'cli-prove': files('test-prove.c', 'support-cli.c')}
