core_sources += files(
  'dormant.c',
  'flow.c',
  'isa.c',
  'kind.c',
  'program.c',
  'record_match.c',
  'record_names.c',
  'reference.c',
  'relocation.c',
  'source_map.c',
  'symbols.c',
  'translation.c',
)
