app_sources = files(
  'application.c', 'main.c', 'page.c',
  'diagram/best-move.c', 'diagram/canvas-breaks.c', 'diagram/canvas-drag.c', 'diagram/canvas-items.c', 'diagram/canvas-keys.c',
  'diagram/canvas-pointer.c', 'diagram/canvas.c', 'diagram/diagram-pane.c', 'diagram/lift.c', 'diagram/links.c',
  'diagram/moving.c',
  'inspector/advice-view.c', 'inspector/figures-view.c', 'inspector/instruction-view.c', 'inspector/promises-view.c',
  'source/completion.c', 'source/gutter.c', 'source/mirror.c', 'source/problems.c', 'source/search-bar.c',
  'source/break-gutter.c', 'source/hover.c', 'source/source-pane.c', 'source/text-view.c',
  'storage/dependency-watch.c', 'storage/file-watch.c', 'storage/recovery.c', 'storage/storage.c',
  'support/break-mark.c', 'support/focus-keeper.c', 'support/chart-area.c', 'support/clipping.c', 'support/dialogs.c',
  'support/numbers.c', 'support/scrolling.c', 'support/settings.c',
  'support/soon.c', 'support/task.c', 'support/theme.c', 'support/wording.c',
  'tab/debugging.c', 'tab/editing.c', 'tab/export-task.c', 'tab/exporting.c', 'tab/navigating.c', 'tab/saving.c', 'tab/tab.c',
  'window/preferences.c', 'window/window-actions.c', 'window/window-examples.c', 'window/window-open.c',
  'window/window.c',
)
app_sources += [app_resources, app_schemas]
subdir('c')
subdir('debug')
subdir('optimize')
subdir('prove')
subdir('outline')
subdir('run')
subdir('versions')

app_dependencies = [
  dependency('gtk4', version: '>= 4.8'),
  dependency('libadwaita-1', version: '>= 1.2'),
  dependency('gtksourceview-5', version: '>= 5.6'),
]
# Newer releases deprecate calls for which these have no replacement.
app_arguments = [
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8', '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2', '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
]
