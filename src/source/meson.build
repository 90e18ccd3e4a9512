core_sources += files(
  'amount.c',
  'assembly.c',
  'lexer.c',
  'operators.c',
  'reading.c',
)
