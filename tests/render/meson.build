unit_tests += {
  'layout': files('test-layout.c', 'support-layout.c'),
  'diagram': files('test-diagram.c', 'support-layout.c'),
  'flow-graph': files('test-flow-graph.c'),
  'palette': files('test-palette.c'),
  'picture': files('test-picture.c', 'support-layout.c'),
}
