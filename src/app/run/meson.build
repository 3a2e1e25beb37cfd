app_sources += files('run-panel.c')
