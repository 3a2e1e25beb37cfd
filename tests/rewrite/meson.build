unit_tests += {'writer': files('test-writer.c'), 'sound': files('test-sound.c', 'traps.c')}
