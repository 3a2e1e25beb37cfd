core_sources += files('compile.c', 'compiled-text.c', 'compiler-flags.c', 'compiler.c')
core_sources += files('input.c', 'members.c', 'objects.c', 'patch.c', 'sniff.c')
