core_sources += files(
  'assign.c', 'blocks.c', 'body.c', 'bound.c', 'code.c', 'compact.c', 'counter.c', 'fold.c', 'graph.c', 'guards.c',
  'heuristic.c', 'listing.c', 'loop.c', 'obstacle.c', 'optimize.c', 'passage.c', 'print.c', 'problem.c', 'request.c', 'rewrite.c',
  'rotate.c', 'rows.c', 'search.c', 'slots.c', 'solver.c', 'sweep.c',
  'proof/proof.c', 'proof/region.c', 'proof/replay.c', 'proof/trace.c', 'proof/value.c',
)
# CaDiCaL is a static C++ library, and has no pkg-config file.
core_dependencies += [cc.find_library('cadical', has_headers: 'ccadical.h'), cc.find_library('stdc++')]
core_sources += files(
  '../transform/function.c', '../transform/function-print.c', '../transform/function-tidy.c', '../transform/loop-count.c',
  '../transform/loop-known.c', '../transform/loop-lift.c', '../transform/loop-overlap.c', '../transform/loop-sum.c',
)
