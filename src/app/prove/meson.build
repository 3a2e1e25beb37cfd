app_sources += files('prove-dialog.c')
