core_sources += files('change.c', 'clipping.c', 'edit.c', 'lines.c', 'revision.c', 'span.c')
