unit_tests += {'document': files('test-document.c', '../move/texts.c')}
unit_tests += {'memo': files('test-memo.c')}
unit_tests += {'document-binary': files('test-binary.c')}
unit_tests += {'writing': files('test-writing.c')}
