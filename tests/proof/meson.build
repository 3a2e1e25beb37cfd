unit_tests += {'proof-pairs': files('test-pairs.c'), 'proof-mutants': files('test-mutants.c', 'changes.c')}
