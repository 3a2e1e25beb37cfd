unit_tests += {
  'schedule-generated': files('test-generated.c', 'runs.c'),
  'schedule-optimize': files('test-optimize.c', 'runs.c'),
  'schedule-source': files('test-source.c', 'runs.c'),
}
