core_sources += files(
  'copies.c',
  'driver.c',
  'playtest.c',
  'record.c',
  'replay.c',
  'sandbox.c',
  'simulation.c',
  'statistics.c',
  'steer.c',
  'stuck.c',
  'trials.c',
)
