core_sources += files('file.c', 'job.c', 'message.c', 'phrase.c', 'process.c')
