core_sources += files('figures.c', 'headline.c', 'table.c', 'text.c')
