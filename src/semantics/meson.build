core_sources += files(
  'evaluate.c', 'facts.c', 'meaning-across.c', 'meaning.c', 'term-bits.c', 'term-logic.c', 'term-sum.c', 'term.c',
)
