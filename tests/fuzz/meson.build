# build-aux/fuzz links and runs these. Every build compiles them, so that they keep up with the core.
fuzz_support = static_library('fuzz-support', 'fuzz.c', dependencies: core)
foreach name : ['assembler', 'dump', 'images', 'listing', 'simulator']
  target = static_library('fuzz-target-' + name, 'fuzz-' + name + '.c', dependencies: core)
  if get_option('fuzz')
    executable('fuzz-' + name, link_whole: [target, fuzz_support], dependencies: core, link_args: '-fsanitize=fuzzer')
  endif
endforeach
executable('make-seeds', 'make-seeds.c', '../binary/builder.c', dependencies: test_support)
