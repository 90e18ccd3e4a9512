core_sources = []
screen_sources = []
foreach folder : [
  'base', 'program', 'machine', 'game', 'formats', 'source', 'games/ffl3', 'games/legaia', 'expr', 'debug', 'live',
  'analysis', 'notes', 'edit', 'translate', 'drive', 'load', 'shell', 'commands', 'tui',
]
  subdir(folder)
endforeach

includes = include_directories('.', '../include', '../data')

core = static_library('core', core_sources, embedded,
  include_directories: includes, dependencies: core_dependencies, gnu_symbol_visibility: 'hidden')
core_dependency = declare_dependency(link_with: core, sources: embedded[1], include_directories: includes,
  dependencies: core_dependencies)
