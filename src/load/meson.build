core_sources += files(
  'games.c',
  'kind.c',
  'load.c',
  'options.c',
)
