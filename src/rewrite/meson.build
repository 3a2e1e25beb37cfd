core_sources += files(
  'annex.c', 'data.c', 'gaps.c', 'padding.c', 'site.c',
  'arrangement-steps.c', 'arrangement.c', 'change.c', 'clipping.c', 'edit.c', 'expand.c', 'guards.c', 'hints.c',
  'labels.c', 'lines.c', 'names.c', 'obstacle.c', 'pairs.c', 'prove.c',
  'remarks.c', 'revision.c', 'rewrite.c', 'settings.c',
  'spacing.c', 'span.c', 'speller.c', 'text.c', 'verify.c', 'write.c',
)
