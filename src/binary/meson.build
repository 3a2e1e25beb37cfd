core_sources += files(
  'annotated.c', 'binary.c', 'elf-file.c', 'elf-reader.c', 'elf-symbols.c', 'foreign.c', 'grow.c', 'images.c',
  'listing.c', 'listing-line.c', 'listing-lines.c', 'listing-spelled.c', 'prototypes.c',
)
if libdw.found()
  core_sources += files('elf-lines.c', 'elf-prototypes.c')
  # Nothing links it. Being built, the stand-in is seen by the compiler's warnings and has a command for clang-tidy.
  static_library('without-libdw', 'elf-no-lines.c', include_directories: include_directories('..'),
    dependencies: core_dependencies)
else
  core_sources += files('elf-no-lines.c')
endif
