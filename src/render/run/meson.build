core_sources += files('quad-text.c', 'strip.c', 'summary.c')
