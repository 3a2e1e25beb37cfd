unit_tests += {'link': files('test-link.c')}
