core_sources += files(
  'analyze-csv.c', 'analyze-json.c', 'analyze-text.c', 'analyze-timing.c', 'analyze.c', 'csv.c', 'figures.c',
  'findings.c', 'format.c', 'json.c', 'proof.c', 'sink.c', 'terminal.c', 'text-diagram.c', 'versions.c',
)
subdir('optimize')
subdir('run')
