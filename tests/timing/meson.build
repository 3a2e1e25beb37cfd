unit_tests += {
  'engine': files('test-engine.c'),
  'hardware': files('test-hardware.c'),
  'timeline': files('test-timeline.c'),
}
