core_sources += files(
  'binary.c', 'elf-file.c', 'elf-reader.c', 'elf-symbols.c', 'foreign.c', 'images.c', 'listing.c',
  'listing-line.c',
)
core_sources += files(libdw.found() ? 'elf-lines.c' : 'elf-no-lines.c')
