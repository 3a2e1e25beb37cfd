unit_tests += {
  'schedule-generated': files('test-generated.c', 'runs.c'),
  'schedule-proof': files('test-proof.c', 'runs.c'),
}
