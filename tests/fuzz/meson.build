# build-aux/fuzz builds and runs these.
foreach name : ['assembler', 'dump', 'images', 'listing', 'simulator']
  executable('fuzz-' + name, 'fuzz-' + name + '.c', 'fuzz.c', dependencies: core, link_args: '-fsanitize=fuzzer')
endforeach
executable('make-seeds', 'make-seeds.c', '../binary/builder.c', dependencies: test_support)
