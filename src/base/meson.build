core_sources += files('file.c', 'job.c', 'message.c', 'phrase.c', 'platform.c', 'process.c')
