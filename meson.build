project('scenedbg', 'c', version: '0.1.0', license: 'MIT', meson_version: '>= 0.61',
  default_options: ['c_std=c17', 'warning_level=3', 'buildtype=debugoptimized', 'b_ndebug=false'])

cc = meson.get_compiler('c')

# Rows of a table share one signature and leave out the members that they do not need.
add_project_arguments('-DSCENEDBG_VERSION="@0@"'.format(meson.project_version()),
  cc.get_supported_arguments('-Wshadow', '-Wformat=2', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla',
    '-Wno-unused-parameter', '-Wno-missing-field-initializers', '-Wno-format-nonliteral',
    '-Wno-gnu-zero-variadic-macro-arguments'),
  language: 'c')

# The field VM's speed otherwise varies by 5% with where the linker puts its instructions.
add_project_arguments(cc.get_supported_arguments('-falign-functions=64'), language: 'c')

core_dependencies = [
  dependency('jansson'), dependency('zlib'), dependency('libarchive'), dependency('capstone', include_type: 'system'),
  dependency('iconv'), cc.find_library('m'), dependency('threads'), declare_dependency(compile_args: ['-include', 'base/posix.h']),
]

subdir('data')
subdir('src')

screen_dependencies = [core_dependency, dependency('ncursesw'), dependency('libedit')]
scenedbg = executable('scenedbg', 'src/cli/main.c', 'src/cli/invocation.c', 'src/cli/batch.c', 'src/cli/log.c',
  screen_sources, dependencies: screen_dependencies, install: true)

libscenedbg = shared_library('scenedbg', 'src/library/library.c', 'src/library/run.c', 'src/library/values.c',
  'src/library/code.c', dependencies: core_dependency,
  gnu_symbol_visibility: 'hidden', version: meson.project_version(), install: true)
install_headers('include/scenedbg/scenedbg.h', subdir: 'scenedbg')
import('pkgconfig').generate(name: 'scenedbg', description: 'Decode, assemble, run and watch game scripts',
  libraries: ['-L${libdir}', '-lscenedbg'], version: meson.project_version())

reference = executable('reference', 'src/cli/reference.c', 'src/cli/invocation.c', dependencies: core_dependency)

subdir('docs')
subdir('man')
subdir('tests')
