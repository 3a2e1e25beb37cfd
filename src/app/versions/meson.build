app_sources += files('diagram-pair.c', 'version-table.c', 'versions-panel.c')
