core_sources += files(
  'driver.c',
  'playtest.c',
  'record.c',
  'replay.c',
  'sandbox.c',
  'steer.c',
  'stuck.c',
  'trials.c',
)
