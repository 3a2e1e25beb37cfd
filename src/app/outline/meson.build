app_sources += files('callers-view.c', 'entries.c', 'graph-view.c', 'outline.c', 'rows.c', 'trail.c')
