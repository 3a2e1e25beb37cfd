core_sources += files('hex.c')
