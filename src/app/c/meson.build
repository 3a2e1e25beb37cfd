app_sources += files('c-gutter.c', 'c-pane.c', 'line-colors.c', 'toolchain-view.c')
