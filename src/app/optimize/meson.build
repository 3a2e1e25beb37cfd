app_sources += files('optimize-dialog.c')
