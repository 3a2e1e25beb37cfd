core_sources += files(
  'binary.c', 'elf-file.c', 'elf-lines.c', 'elf-reader.c', 'elf-symbols.c', 'foreign.c', 'images.c', 'listing.c',
  'listing-line.c',
)
