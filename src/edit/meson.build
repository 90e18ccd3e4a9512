core_sources += files(
  'edits.c',
  'output.c',
  'scratch.c',
  'transfer.c',
)
