core_sources += files('compile.c', 'compiled-prototypes.c', 'compiled-text.c', 'compiler-flags.c', 'compiler.c')
core_sources += files('notes.c', 'restrict.c')
core_sources += files('input.c', 'members.c', 'objects.c', 'patch.c', 'sniff.c')
