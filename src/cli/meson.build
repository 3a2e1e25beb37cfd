cli_sources = files('command-optimize.c', 'command-run.c', 'main.c', 'options.c', 'output.c')
