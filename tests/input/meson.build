unit_tests += {'c': files('test-c.c', '../cli/support-cli.c'), 'c-notes': files('test-notes.c')}
