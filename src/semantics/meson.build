core_sources += files('evaluate.c', 'facts.c')
