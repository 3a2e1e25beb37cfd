core_sources += files('file.c', 'job.c', 'message.c', 'phrase.c', 'platform.c', 'process.c', 'shell.c')
core_sources += files(host_machine.system() == 'windows' ? 'process-windows.c' : 'process-posix.c')
