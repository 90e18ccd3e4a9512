core_sources += files(
  'compare.c',
  'debugger.c',
  'history.c',
  'ledger.c',
  'point_contexts.c',
  'points.c',
  'recall.c',
  'stop_text.c',
  'timeline.c',
  'travel.c',
)
