core_sources += files('builder.c', 'elements.c', 'lift.c', 'predicates.c', 'way.c')
