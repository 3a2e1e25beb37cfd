install_data(
  'branch-or-select.s', 'dma-double.s', 'dma-single.s', 'image.s', 'mailbox.s', 'unaligned.s',
  install_dir: examples_dir / 'run',
)
