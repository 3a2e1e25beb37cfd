install_data(
  '1-scalar.c', '2-simd.c', '3-unrolled.c', '4-balanced.c', '5-packed.c',
  install_dir: examples_dir / 'c',
)
