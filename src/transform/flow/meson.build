core_sources += files('likelihoods.c', 'builder.c', 'elements.c', 'lift.c', 'predicates.c', 'way.c')
