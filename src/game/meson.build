core_sources += files(
  'act.c',
  'analysis.c',
  'contents.c',
  'dialogue.c',
  'editing.c',
  'engine.c',
  'loader.c',
  'terrain.c',
  'usage.c',
  'verdict.c',
  'wording.c',
)
