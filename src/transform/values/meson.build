core_sources += files(
  'bytes.c', 'choose.c', 'cone.c', 'egraph.c', 'emit.c', 'forms.c', 'known.c', 'lanes.c', 'lanes-bank.c', 'lanes-sample.c',
  'match.c', 'reuse.c', 'rules.c', 'shorten.c',
)
