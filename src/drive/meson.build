core_sources += files(
  'driver.c',
  'playtest.c',
  'record.c',
  'replay.c',
  'steer.c',
  'stuck.c',
  'trials.c',
)
