core_sources += files(
  'body.c', 'counter.c', 'proof/proof.c', 'proof/region.c', 'proof/replay.c', 'proof/trace.c', 'proof/value.c',
)
