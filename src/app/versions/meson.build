app_sources += files('diagram-pair.c', 'diff-window.c', 'snapshot.c', 'version-table.c', 'versions-panel.c')
