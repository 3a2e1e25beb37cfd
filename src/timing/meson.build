core_sources += files('engine.c', 'steady.c', 'timeline.c')
