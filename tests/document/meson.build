unit_tests += {'document': files('test-document.c', '../edit/texts.c')}
