core_sources += files(
  'calls.c',
  'context.c',
  'conversation.c',
  'machine.c',
  'memory.c',
  'snapshot.c',
  'span.c',
  'tally.c',
  'variable.c',
)
