app_sources += files('optimize-dialog.c', 'sweep-view.c')
