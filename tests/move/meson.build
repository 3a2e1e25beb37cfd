unit_tests += {
  'commands': files('test-commands.c', 'texts.c'),
  'dependence': files('test-dependence.c'),
  'drag': files('test-drag.c', 'texts.c'),
  'move': files('test-move.c', 'texts.c'),
  'random-moves': files('test-random-moves.c', 'random-source.c', 'texts.c'),
}
