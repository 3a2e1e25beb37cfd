core_sources += files('forms.c', 'lanes.c', 'lanes-bank.c', 'lanes-sample.c')
