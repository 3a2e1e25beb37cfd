core_sources += files(
  'advice.c', 'check-branches.c', 'check-memory.c', 'check-pipes.c', 'check-stalls.c', 'constant.c', 'equivalents.c',
  'explain-figures.c', 'explain-issue.c', 'explain-operation.c', 'remedy.c', 'remedy-hints.c',
  'remedy-layout.c', 'remedy-pipes.c', 'wording.c',
)
core_sources += files('in-c.c')
