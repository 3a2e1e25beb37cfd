if get_option('app')
  install_data(app_id + '.gschema.xml', install_dir: get_option('datadir') / 'glib-2.0' / 'schemas')
  # The program finds this copy when it runs from the build folder.
  app_schemas = gnome.compile_schemas(build_by_default: true, depend_files: app_id + '.gschema.xml')
endif
