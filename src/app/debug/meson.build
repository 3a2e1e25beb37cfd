app_sources += files(
  'breaks.c', 'controls.c', 'debug-panel.c', 'image.c', 'lists.c', 'memory.c', 'operands.c', 'range.c', 'registers.c',
  'row-list.c',
)
