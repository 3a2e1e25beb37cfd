subdir('app')
subdir('examples')
subdir('shell')
if get_option('app')
  subdir('desktop')
endif
