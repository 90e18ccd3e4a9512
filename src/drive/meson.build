core_sources += files(
  'driver.c',
  'playtest.c',
  'record.c',
  'steer.c',
  'stuck.c',
  'trials.c',
)
