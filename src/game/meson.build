core_sources += files(
  'act.c',
  'analysis.c',
  'contents.c',
  'dialogue.c',
  'editing.c',
  'loader.c',
  'usage.c',
)
