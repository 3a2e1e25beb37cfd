core_sources += files(
  'build.c', 'document-lines.c', 'document-promises.c', 'document-properties.c', 'document-view.c', 'document.c',
  'follow-compiled.c', 'history.c', 'memo.c',
  'breaks.c', 'diff.c', 'rename.c', 'run-setup.c',
)
core_sources += files('fit.c', 'given-names.c')
