core_sources += files('code-map.c', 'disasm.c', 'hex.c', 'labels.c', 'likelihood.c', 'write-data.c', 'write-instruction.c')
