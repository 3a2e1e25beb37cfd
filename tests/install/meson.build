python = find_program('python3')
test('manual-and-completion', python, args: [files('test_shell.py'), cli, cli_manual, completion], suite: 'install')
test('portability', python, args: [files('test_portability.py'), meson.project_source_root() / 'src'], suite: 'install')

if get_option('app')
  # Only testing needs these, so without one its test is left out and the build goes on.
  foreach tool, arguments : {
    'desktop-file-validate': [desktop_file],
    'appstreamcli': ['validate', '--no-net', metainfo],
  }
    validator = find_program(tool, required: false)
    if validator.found()
      test(tool, validator, args: arguments, suite: 'install')
    endif
  endforeach
  test('mime-types', python, args: [files('test_mime.py'), mime_types], env: test_environment, suite: 'install')
endif
