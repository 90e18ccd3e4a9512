core_sources += files(
  'fingerprint.c',
  'notes.c',
  'notes_file.c',
  'point_line.c',
  'record_print.c',
  'topic.c',
)
