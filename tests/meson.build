check = dependency('check', required: get_option('tests'))
vterm = dependency('vterm', required: get_option('tests'))
if not check.found() or not vterm.found()
  subdir_done()
endif

support = static_library('support',
  'support/bench.c', 'support/confine.c', 'support/ffl3_game.c', 'support/field_script.c',
  'support/generated.c', 'support/generated_code.c', 'support/generated_man.c', 'support/legaia_game.c',
  'support/made_archive.c', 'support/made_states.c', 'support/qemu.c', 'support/scripted_stub.c',
  'support/suite.c', 'support/terminal.c', 'support/test.c',
  include_directories: '.', dependencies: [core_dependency, check, vterm])
support_dependency = declare_dependency(link_with: support, include_directories: '.',
  dependencies: [core_dependency, check, vterm, cc.find_library('util')])

test_environment = environment({
  'SCENEDBG': scenedbg.full_path(),
  'SCENEDBG_TEST_DATA': meson.current_source_dir() / 'data',
  'SCENEDBG_BUILD': meson.project_build_root(),
})

foreach name : [
  'endings', 'hostile_text', 'library', 'limits', 'outputs', 'program', 'acc24/call', 'acc24/facts',
  'acc24/native', 'acc24/rom', 'acc24/running', 'acc24/sm83', 'acc24/source', 'acc24/vectors',
  'analysis/changes', 'analysis/check', 'analysis/generated', 'analysis/graph', 'analysis/reach',
  'analysis/stuck', 'analysis/xref', 'base/align', 'command/debugging', 'debug/history', 'debug/replay',
  'edit/edit', 'edit/fingerprint', 'edit/notes', 'edit/patch', 'edit/rom_edit', 'edit/rom_patch',
  'edit/screen', 'field/resume', 'field/runtime', 'field/source', 'field/table', 'field/vectors',
  'field/waits', 'formats/lzs', 'formats/ppf', 'fuzz/confine', 'live/dialects', 'live/qemu', 'load/card',
  'load/chd', 'load/damage', 'load/disc', 'load/ffl3', 'load/state', 'tui/acc24', 'tui/questions',
  'tui/screen',
  'analysis/menus', 'field/background', 'field/hangs', 'field/real_state', 'field/world', 'field/retail', 'formats/carrier', 'formats/map',
]
  test(name, executable(name.underscorify() + '_test', name + '_test.c', dependencies: support_dependency,
      link_with: name == 'library' ? libscenedbg : []),
    env: test_environment, depends: scenedbg, timeout: 900)
endforeach

foreach name : ['acc24', 'field', 'history', 'listing', 'patch', 'screen', 'xref']
  benchmark(name, executable(name + '_bench', 'bench' / name + '_bench.c', dependencies: support_dependency),
    env: test_environment, depends: scenedbg, timeout: 900)
endforeach

# The pages that have examples.
run_examples = find_program('run-examples')
foreach page : [
  'acc24-tutorial', 'acc24', 'comparing', 'field-source', 'files', 'history', 'limits', 'live', 'notes',
  'patching', 'questions', 'rom-patching', 'saves', 'softlock', 'tutorial', 'using',
]
  test('docs' / page + '.md', run_examples, args: files('../docs' / page + '.md'),
    env: test_environment, depends: scenedbg, timeout: 300)
endforeach

# A program built without the sanitizers cannot load a library built with them.
if get_option('b_sanitize') == 'none'
  test('installed', find_program('installed'), env: test_environment, depends: [scenedbg, libscenedbg, man_page])
endif

subdir('fuzz')
