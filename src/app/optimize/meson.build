app_sources += files('functions-view.c', 'optimize-dialog.c', 'sweep-view.c')
