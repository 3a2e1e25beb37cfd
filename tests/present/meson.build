unit_tests += {
  'figure-table': files('test-figure-table.c'),
  'text': files('test-text.c'),
}
