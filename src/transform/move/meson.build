core_sources += files(
  'commands.c', 'doubts.c', 'expansions.c', 'lower.c', 'move-line.c', 'move.c', 'obstacles.c', 'pixels-note.c',
  'refusal.c',
)
