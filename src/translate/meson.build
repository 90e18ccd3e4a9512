core_sources += files(
  'apply.c',
  'entries.c',
  'export.c',
)
