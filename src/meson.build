core_sources = files(run_command('sh', '-c', 'ls */*.c | grep -v ^tui/', check: true).stdout().split())
screen_sources = files(run_command('sh', '-c', 'ls tui/*.c', check: true).stdout().split())

includes = include_directories('.', '../include', '../data')

core = static_library('core', core_sources, embedded,
  include_directories: includes, dependencies: core_dependencies, gnu_symbol_visibility: 'hidden')
core_dependency = declare_dependency(link_with: core, sources: embedded[1], include_directories: includes,
  dependencies: core_dependencies)
