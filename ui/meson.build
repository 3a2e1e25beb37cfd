app_resources = gnome.compile_resources('resources', 'spuvis.gresource.xml', source_dir: ['.', '../data'])
