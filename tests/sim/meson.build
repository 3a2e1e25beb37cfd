foreach name : ['channels', 'console', 'dma', 'fast-paths', 'floats', 'instructions', 'profile', 'setup', 'warnings']
  unit_tests += {'sim-' + name: files('test-' + name + '.c', 'helpers.c')}
endforeach
