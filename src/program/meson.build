core_sources += files('index.c', 'layout.c', 'link.c', 'names.c', 'object.c', 'program.c', 'provide.c', 'relocation.c', 'spelling.c')
