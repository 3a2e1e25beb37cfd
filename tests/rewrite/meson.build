unit_tests += {'writer': files('test-writer.c')}
