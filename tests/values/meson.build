unit_tests += {
  'values-lanes': files('test-lanes.c'),
  'values-passes': files('test-passes.c'),
  'values-rules': files('test-rules.c'),
}
