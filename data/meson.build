subdir('app')
subdir('examples')
