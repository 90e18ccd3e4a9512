core_sources += files(
  'gdb.c',
  'link.c',
  'live.c',
  'mirror.c',
  'run.c',
  'traps.c',
  'verify.c',
  'watch.c',
)
