core_sources += files(
  'builder.c', 'callee.c', 'elements.c', 'hinting.c', 'inline.c', 'layout.c', 'lift.c', 'likelihoods.c', 'predicates.c',
  'routes.c', 'select.c', 'shortcut.c', 'straighten.c', 'way.c',
)
