foreach name : ['disasm', 'dump', 'elf', 'listing', 'members', 'patch', 'refusals']
  unit_tests += {'binary-' + name: files('test-' + name + '.c', 'builder.c', 'opened.c')}
endforeach
