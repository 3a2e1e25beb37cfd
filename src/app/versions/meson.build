app_sources += files('versions-panel.c')
