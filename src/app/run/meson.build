app_sources += files(
  'command-line.c', 'option-list.c', 'overview.c', 'pause.c', 'profile-view.c', 'run-dialog.c', 'run-panel.c',
  'session.c', 'trial.c',
)
