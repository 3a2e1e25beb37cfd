core_sources += files(
  'arithmetic.c', 'bytes.c', 'columns.c', 'edges.c', 'reduce.c', 'stores.c', 'streams.c', 'vectorize.c', 'widening.c',
)
