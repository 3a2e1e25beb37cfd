project('spuvis', 'c',
  version: '0.2.0',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'],
)

app_id = 'org.spuvis.Spuvis'
cc = meson.get_compiler('c')
gnome = import('gnome')
i18n = import('i18n')

add_project_arguments(
  cc.get_supported_arguments(
    '-Wshadow', '-Wformat=2', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wundef', '-Wvla', '-Wpointer-arith',
    '-Wwrite-strings',
    # Signal handlers and callbacks have fixed signatures.
    '-Wno-unused-parameter',
    # Floating point must round after every operation, as the SPU does.
    '-ffp-contract=off',
  ),
  '-DGETTEXT_PACKAGE="spuvis"',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  language: 'c',
)
if get_option('fuzz')
  add_project_arguments('-fsanitize=fuzzer-no-link', language: 'c')
  add_project_link_arguments('-fsanitize=fuzzer-no-link', language: 'c')
endif

subdir('data')
subdir('po')
if get_option('app')
  subdir('ui')
endif
subdir('src')
subdir('tests')
