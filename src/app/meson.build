app_sources = files('main.c')
app_arguments = []
app_dependencies = []
