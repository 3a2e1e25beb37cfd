core_sources += files(
  'function.c', 'function-print.c', 'function-tidy.c', 'loop-count.c', 'loop-known.c', 'loop-lift.c', 'loop-overlap.c',
  'loop-sum.c',
)
