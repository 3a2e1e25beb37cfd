foreach name : ['advice', 'examples', 'explain', 'remedy']
  unit_tests += {name: files('test-' + name + '.c', 'helpers.c')}
endforeach
