core_sources += files(
  'binary.c', 'elf-file.c', 'elf-reader.c', 'elf-symbols.c', 'foreign.c', 'images.c', 'listing.c',
  'listing-line.c',
)
core_sources += files('prototypes.c')
core_sources += libdw.found() ? files('elf-lines.c', 'elf-prototypes.c') : files('elf-no-lines.c')
