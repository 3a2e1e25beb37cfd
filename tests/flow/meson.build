flow_support = files('loops.c', 'trial.c')
unit_tests += {
  'flow-likelihoods': files('test-likelihoods.c'),
  'flow-loops': files('test-loops.c') + flow_support,
  'flow-straighten': files('test-straighten.c') + flow_support,
}
