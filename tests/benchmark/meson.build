# They are timed, so they are no tests: build-aux/benchmark runs them.
executable('frames', 'frames.c', dependencies: core)
executable('edits', 'edits.c', dependencies: core)
