cli_manual = files('spuvis-cli.1')
completion = files('spuvis-cli.bash')

install_man(cli_manual)
install_data(completion, rename: 'spuvis-cli', install_dir: get_option('datadir') / 'bash-completion' / 'completions')
if host_machine.system() != 'windows'
  install_man('spuvis-toolchain.1')
endif
if get_option('app')
  install_man('spuvis.1')
endif
