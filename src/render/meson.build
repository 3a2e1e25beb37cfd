core_sources += files('table.c', 'text.c')
subdir('run')
