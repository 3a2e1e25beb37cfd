icon_picture = custom_target(input: '../desktop' / app_id + '.svg', output: 'spuvis.png',
  command: [find_program('rsvg-convert'), '--width=256', '--height=256', '--output=@OUTPUT@', '@INPUT@'])
icon = custom_target(input: icon_picture, output: 'spuvis.ico',
  command: [find_program('icotool'), '--create', '--raw=@INPUT@', '--output=@OUTPUT@'])
program_resources = import('windows').compile_resources('spuvis.rc', depend_files: 'spuvis.manifest', depends: icon,
  include_directories: include_directories('.'))
