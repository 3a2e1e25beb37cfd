unit_tests += {
  'values-lanes': files('test-lanes.c'),
}
