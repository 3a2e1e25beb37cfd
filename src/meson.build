config = configuration_data()
config.set_quoted('SPU_VERSION', meson.project_version())
config.set_quoted('SPU_APP_ID', app_id)
config.set_quoted('SPU_LOCALE_DIR', get_option('prefix') / get_option('localedir'))
configure_file(output: 'config.h', configuration: config)

libdw = dependency('libdw', required: get_option('libdw'))
# The core has no GTK among these, which keeps the model testable without a display.
# The loader seeks each symbol in this order, so the libraries that supply the most come first.
core_dependencies = [
  cc.find_library('c', required: false),
  dependency('glib-2.0'),
  dependency('z3'),
  dependency('gio-2.0', version: '>= 2.74'),
  dependency('json-glib-1.0'),
  dependency('pangocairo'),
  dependency('libdeflate'),
  dependency('libelf'),
  libdw,
  cc.find_library('m', required: false),
]
core_sources = []
foreach part : [
  'base', 'isa', 'semantics', 'program', 'asm', 'binary', 'timing', 'analysis', 'disasm', 'input', 'proof', 'rewrite', 'advice', 'sim',
  'transform', 'transform/move', 'transform/values', 'transform/flow', 'transform/vector', 'schedule', 'document', 'present', 'render', 'report',
]
  subdir(part)
endforeach

core = declare_dependency(
  # Hidden, because a function that another library could replace is never inlined.
  link_with: static_library('spuvis-core', core_sources, dependencies: core_dependencies,
    gnu_symbol_visibility: 'hidden'),
  include_directories: include_directories('.'),
  dependencies: core_dependencies,
)

# Windows gives a program 2 MB of stack, and the limits on nesting are set for the 8 MB of other systems.
if host_machine.system() == 'windows'
  core = declare_dependency(dependencies: core, link_args: '-Wl,--stack,8388608')
endif

# The window finds it beside itself, in the build tree too.
toolchain_script = []
if host_machine.system() != 'windows'
  toolchain_script = import('fs').copyfile('../build-aux/toolchain', 'spuvis-toolchain', install: true,
    install_dir: get_option('bindir'), install_mode: 'rwxr-xr-x')
endif

subdir('cli')
cli = executable('spuvis-cli', cli_sources, program_resources, dependencies: core, install: true)

if get_option('app')
  subdir('app')
  app = executable('spuvis', app_sources, program_resources, c_args: app_arguments,
    c_pch: host_machine.system() == 'windows' ? '../data/windows/precompiled.h' : [],
    dependencies: [core, app_dependencies], win_subsystem: 'windows', install: true)
endif
