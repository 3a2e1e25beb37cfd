core_sources += files(
  'annotated.c', 'binary.c', 'elf-file.c', 'elf-reader.c', 'elf-symbols.c', 'foreign.c', 'images.c', 'listing.c',
  'listing-line.c', 'listing-lines.c', 'listing-spelled.c',
)
core_sources += files('prototypes.c')
core_sources += libdw.found() ? files('elf-lines.c', 'elf-prototypes.c') : files('elf-no-lines.c')
core_sources += files('grow.c')
