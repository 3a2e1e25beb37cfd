core_sources += files(
  'all.c', 'assign.c', 'blocks.c', 'body.c', 'bound.c', 'code.c', 'compact.c', 'counters.c', 'emitter.c', 'finish.c', 'graph.c',
  'heuristic.c', 'judge.c', 'loop.c', 'nest.c', 'optimize.c', 'parallel.c', 'passes.c', 'plan.c', 'problem.c', 'search.c', 'site.c', 'slots.c',
  'solver.c', 'straight.c', 'sweep.c',
)
# CaDiCaL is a static C++ library, and has no pkg-config file.
core_dependencies += [cc.find_library('cadical', has_headers: 'ccadical.h'), cc.find_library('stdc++')]
