core_sources += files('link.c', 'object.c', 'program.c', 'relocation.c', 'spelling.c')
