datadir = get_option('datadir')
po_dir = meson.project_source_root() / 'po'

desktop_file = i18n.merge_file(input: app_id + '.desktop.in', output: app_id + '.desktop', type: 'desktop',
  po_dir: po_dir, install: true, install_dir: datadir / 'applications')
metainfo = i18n.merge_file(input: app_id + '.metainfo.xml.in', output: app_id + '.metainfo.xml',
  po_dir: po_dir, install: true, install_dir: datadir / 'metainfo')
mime_types = files(app_id + '.mime.xml')

install_data(mime_types, rename: app_id + '.xml', install_dir: datadir / 'mime' / 'packages')
install_data(app_id + '.svg', install_dir: datadir / 'icons' / 'hicolor' / 'scalable' / 'apps')
install_data(app_id + '-symbolic.svg', install_dir: datadir / 'icons' / 'hicolor' / 'symbolic' / 'apps')

# Meson skips these under DESTDIR, where the package manager does them.
gnome.post_install(
  glib_compile_schemas: true,
  gtk_update_icon_cache: find_program('gtk4-update-icon-cache', required: false).found(),
  update_desktop_database: find_program('update-desktop-database', required: false).found(),
  update_mime_database: find_program('update-mime-database', required: false).found(),
)
