subdir('app')
subdir('examples')
subdir('shell')
if get_option('app')
  subdir('desktop')
endif
program_resources = []
if host_machine.system() == 'windows'
  subdir('windows')
endif
