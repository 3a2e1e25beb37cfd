app_sources += files(
  'option-list.c', 'overview.c', 'profile-view.c', 'recipe.c', 'run-dialog.c', 'run-panel.c', 'state-view.c',
  'stepping.c', 'trial.c',
)
