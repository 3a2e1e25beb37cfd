core_sources += files('csv.c', 'json.c', 'report.c', 'text.c')
