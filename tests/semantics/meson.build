unit_tests += {'meaning': files('test-meaning.c')}
