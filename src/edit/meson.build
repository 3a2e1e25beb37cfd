core_sources += files(
  'change.c', 'clipping.c', 'computed.c', 'document-view.c', 'document.c', 'doubts.c', 'draft-text.c', 'draft-timing.c',
  'draft-verify.c', 'draft.c', 'edit.c', 'expand.c', 'expansions.c', 'gaps.c', 'history.c', 'lines.c', 'move-draft.c',
  'move-line.c', 'move.c', 'nops.c', 'obstacles.c', 'padding.c', 'pixels-note.c', 'prologue.c', 'references.c',
  'refusal.c', 'revision.c', 'site.c', 'spacing.c', 'span.c',
)
