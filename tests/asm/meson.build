test_environment += {'SPUVIS_FORMS': meson.current_source_dir() / 'forms'}
foreach name : ['cpp', 'forms', 'limits', 'messages', 'statements']
  unit_tests += {'asm-' + name: files('test-' + name + '.c', 'outcome.c')}
endforeach
