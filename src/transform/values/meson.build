core_sources += files(
  'ahead.c', 'align.c',
  'assume.c', 'bytes.c', 'choose.c', 'cone.c', 'egraph.c', 'emit.c', 'forms.c', 'known.c', 'lanes.c',
  'lanes-bank.c', 'lanes-recipe.c', 'lanes-sample.c', 'match.c', 'narrow.c', 'products.c', 'recipes.c',
  'reuse.c', 'rules.c', 'shorten.c',
)
