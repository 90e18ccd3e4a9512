core_sources += files(
  'dormant.c',
  'flow.c',
  'isa.c',
  'kind.c',
  'program.c',
  'reference.c',
  'relocation.c',
  'symbols.c',
)
