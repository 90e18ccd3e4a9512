core_sources += files(
  'expr.c',
  'location.c',
  'parse.c',
  'spelling.c',
)
