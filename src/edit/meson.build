core_sources += files(
  'doubts.c', 'draft-text.c', 'draft-timing.c',
  'draft-verify.c', 'draft.c', 'expand.c', 'expansions.c', 'gaps.c', 'move-draft.c',
  'move-line.c', 'move.c', 'nops.c', 'obstacles.c', 'padding.c', 'pixels-note.c', 'prologue.c', 'references.c',
  'refusal.c', 'site.c',
)
