unit_tests += {'file': files('test-file.c'), 'message': files('test-message.c'), 'shell': files('test-shell.c')}
