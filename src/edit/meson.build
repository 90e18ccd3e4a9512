core_sources += files(
  'edits.c',
  'output.c',
  'recipe.c',
  'scratch.c',
  'transfer.c',
)
