test_environment = {
  'G_DEBUG': 'fatal-warnings,gc-friendly',
  'G_SLICE': 'always-malloc',
  'GIO_USE_VFS': 'local',
  'LC_ALL': 'C.UTF-8',
  'LANGUAGE': '',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions="@0@"'.format(meson.current_source_dir() / 'leaks.supp'),
  'SPUVIS_CLI': cli.full_path(),
  'SPUVIS_EXAMPLES': meson.project_source_root() / 'data' / 'examples',
}
test_support = declare_dependency(
  link_with: static_library('test-support', 'support.c', 'support-revision.c', 'support-scratch.c', dependencies: core),
  include_directories: include_directories('.'),
  dependencies: core,
)

# Each folder adds its GLib test programs here, as name: sources.
unit_tests = {}
foreach part : [
  'base', 'isa', 'semantics', 'program', 'asm', 'binary', 'timing', 'analysis', 'proof', 'rewrite', 'move', 'advice', 'sim', 'schedule', 'present', 'render',
  'input', 'document', 'values', 'flow', 'report', 'cli',
]
  subdir(part)
endforeach
foreach name, sources : unit_tests
  test(name, executable('test-' + name, sources, dependencies: test_support),
    env: test_environment, depends: cli, protocol: 'tap', suite: 'core', timeout: 1800)
endforeach

subdir('benchmark')
subdir('install')
subdir('translations')
if get_option('app')
  subdir('app')
endif
subdir('fuzz')
