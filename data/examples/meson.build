examples_dir = get_option('datadir') / 'spuvis' / 'examples'
install_data(
  '1-scalar.s', '2-simd.s', '3-unrolled.s', '4-balanced.s', '5-packed.s', 'drag-me.s',
  install_dir: examples_dir,
)
subdir('c')
subdir('run')
