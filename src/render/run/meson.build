core_sources += files('quad-text.c', 'shuffle.c', 'strip.c', 'summary.c')
