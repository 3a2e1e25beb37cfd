core_sources += files(
  'affine.c', 'analysis.c', 'bounds.c', 'dependence.c', 'figures.c', 'flow.c', 'hang.c', 'hints.c', 'landmarks.c', 'liveness.c',
  'loops.c', 'origins.c', 'path.c', 'resume.c', 'selection.c', 'traffic.c',
  'pinned.c', 'promises.c', 'transfers.c', 'waiting.c',
)
core_sources += files('pixels.c')
core_sources += files('counts.c', 'references.c')
core_sources += files('room.c')
