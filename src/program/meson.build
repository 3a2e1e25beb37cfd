core_sources += files(
  'compiled.c', 'index.c', 'layout.c', 'link.c', 'names.c', 'object.c', 'program.c', 'provide.c', 'relocation.c',
  'spelling.c',
)
