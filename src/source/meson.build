core_sources += files(
  'assembly.c',
  'lexer.c',
)
