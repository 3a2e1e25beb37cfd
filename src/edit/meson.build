core_sources += files('change.c', 'edit.c', 'lines.c', 'revision.c')
