core_sources += files('optimization.c')
