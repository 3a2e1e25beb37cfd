core_sources += files('optimization.c', 'overhaul.c')
