core_sources += files('index.c', 'layout.c', 'link.c', 'object.c', 'program.c', 'relocation.c', 'spelling.c')
