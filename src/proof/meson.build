core_sources += files(
  'bounds.c', 'case.c', 'compare.c', 'cuts.c', 'decide.c', 'equality.c', 'execute.c', 'flags.c', 'guards.c', 'guess.c', 'integers.c', 'interval.c', 'invariant.c',
  'join.c', 'lockstep.c', 'meet.c', 'memory.c', 'needs.c', 'parity.c', 'places.c', 'probe.c', 'proof.c', 'provenance.c',
  'prover.c', 'region.c', 'samples.c', 'solver.c', 'stack.c', 'stretch.c', 'subject.c', 'trial.c', 'walk.c',
  'witness.c',
)
