core_sources += files('channel.c', 'cpu.c', 'insn.c', 'table.c')
