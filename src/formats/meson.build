core_sources += files(
  'packing.c',
  'sniff.c',
  'tbl.c',
)
