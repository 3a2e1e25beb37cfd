core_sources += files('input.c', 'objects.c')
