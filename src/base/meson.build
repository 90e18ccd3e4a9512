core_sources += files(
  'align.c',
  'base.c',
  'bytes.c',
  'error.c',
  'file.c',
  'lines.c',
  'map.c',
  'match.c',
  'suggest.c',
  'text.c',
  'utf8.c',
)
