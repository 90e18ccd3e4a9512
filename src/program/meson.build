core_sources += files(
  'comments.c',
  'dormant.c',
  'flow.c',
  'isa.c',
  'kind.c',
  'program.c',
  'reference.c',
  'relocation.c',
  'symbols.c',
)
