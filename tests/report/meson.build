unit_tests += {
  'report': files('test-report.c'),
  'writers': files('test-writers.c'),
}
