core_sources += files(
  'packing.c',
  'po.c',
  'sniff.c',
  'tbl.c',
)
