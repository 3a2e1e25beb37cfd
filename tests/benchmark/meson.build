# It is timed, so it is no test: build-aux/benchmark runs it.
executable('frames', 'frames.c', dependencies: core)
