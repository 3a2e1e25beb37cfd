# The system's Python, which is the one that has pyatspi.
python = find_program('/usr/bin/python3', 'python3')
foreach name : [
  'c',
  'commands',
  'dragging',
  'versions',
  'editing',
  'files',
  'navigating',
  'running',
  'debugging',
  'writing',
  'optimizing',
  'proving',
  'languages',
]
  test(name, python, args: [files('session.py'), python.full_path(), files('test_' + name + '.py')],
    env: {'SPUVIS': app.full_path(), 'SPUVIS_CLI': cli.full_path()}, depends: [app, cli, toolchain_script, translations],
    suite: 'window', timeout: 1800)
endforeach
