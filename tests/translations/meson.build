python = find_program('python3')
test('catalogues', python, args: [files('test_catalogues.py'), meson.project_source_root()], suite: 'translations')
test('languages', python, args: [files('test_languages.py'), meson.project_build_root() / 'po'],
  env: test_environment, depends: [cli, translations], suite: 'translations', timeout: 600)
