core_sources += files('input.c', 'members.c', 'objects.c', 'patch.c', 'sniff.c')
