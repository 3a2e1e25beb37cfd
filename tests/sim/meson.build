foreach name : ['channels', 'console', 'dma', 'floats', 'instructions', 'profile', 'ps3', 'setup', 'warnings']
  unit_tests += {'sim-' + name: files('test-' + name + '.c', 'helpers.c')}
endforeach
foreach name : ['debugger', 'fast-paths']
  unit_tests += {'sim-' + name: files('test-' + name + '.c', 'generator.c', 'helpers.c')}
endforeach
