core_sources += files(
  'sniff.c',
  'tbl.c',
  'wrapper.c',
)
