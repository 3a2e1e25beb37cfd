cli_sources = files(
  'command-analyze.c',
  'command-compare.c',
  'command-disasm.c',
  'command-move.c',
  'command-optimize.c',
  'command-run.c',
  'main.c',
  'open.c',
  'options.c',
  'output.c',
  'progress.c',
  'promises.c',
)
