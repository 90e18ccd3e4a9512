check = dependency('check', required: get_option('tests'))
vterm = dependency('vterm', required: get_option('tests'))
if not check.found() or not vterm.found()
  subdir_done()
endif

support = static_library('support', run_command('sh', '-c', 'ls support/*.c', check: true).stdout().split(),
  include_directories: '.', dependencies: [core_dependency, check, vterm])
support_dependency = declare_dependency(link_with: support, include_directories: '.',
  dependencies: [core_dependency, check, vterm, cc.find_library('util')])

test_environment = environment({
  'SCENEDBG': scenedbg.full_path(),
  'SCENEDBG_TEST_DATA': meson.current_source_dir() / 'data',
  'SCENEDBG_BUILD': meson.project_build_root(),
})

foreach source : run_command('sh', '-c', 'ls */*_test.c *_test.c', check: true).stdout().split()
  name = source.replace('_test.c', '')
  test(name, executable(name.underscorify() + '_test', source, dependencies: support_dependency,
      link_with: name == 'library' ? libscenedbg : []),
    env: test_environment, depends: scenedbg, timeout: 900)
endforeach

foreach source : run_command('sh', '-c', 'ls bench/*_bench.c 2>/dev/null || true', check: true).stdout().split()
  name = source.replace('bench/', '').replace('_bench.c', '')
  benchmark(name, executable(name + '_bench', source, dependencies: support_dependency),
    env: test_environment, depends: scenedbg, timeout: 900, verbose: true)
endforeach

foreach page : run_command('sh', '-c', 'grep -l "^...console$" ../README.md ../docs/*.md transcripts/*.md 2>/dev/null || true', check: true).stdout().split()
  test(page.replace('../', ''), find_program('run-examples'), args: files(page),
    env: test_environment, depends: scenedbg, timeout: 300)
endforeach

# A program built without the sanitizers cannot load a library built with them.
if get_option('b_sanitize') == 'none'
  test('installed', find_program('installed'), env: test_environment, depends: [scenedbg, libscenedbg, man_page])
endif

subdir('fuzz')
