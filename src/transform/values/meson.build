core_sources += files(
  'ahead.c', 'align.c', 'assume.c', 'bytes.c', 'choose.c', 'cone.c', 'egraph.c', 'emit.c', 'forms.c', 'guess.c',
  'known.c', 'lanes-bank.c', 'lanes-recipe.c', 'lanes-sample.c', 'lanes.c', 'match.c', 'narrow.c', 'products.c',
  'recipes.c', 'reuse.c', 'rules.c', 'shorten.c',
)
