core_sources += files('csv.c', 'format.c', 'json.c')
subdir('optimize')
subdir('run')
