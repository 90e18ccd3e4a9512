check = dependency('check', required: get_option('tests'))
vterm = dependency('vterm', required: get_option('tests'))
if not check.found() or not vterm.found()
  subdir_done()
endif

# The tests run on Linux, and use what it has.
linux = declare_dependency(compile_args: '-D_GNU_SOURCE')

support = static_library('support',
  'support/bench.c', 'support/confine.c', 'support/ffl3_game.c', 'support/field_script.c',
  'support/generated.c', 'support/generated_code.c', 'support/generated_man.c', 'support/guest.c',
  'support/legaia_game.c', 'support/made_battles.c',
  'support/made_archive.c', 'support/made_ground.c', 'support/made_states.c', 'support/panes.c',
  'support/qemu.c', 'support/scripted_stub.c',
  'support/story_model.c', 'support/story_write.c',
  'support/suite.c', 'support/terminal.c', 'support/test.c', 'support/translating.c',
  include_directories: '.', dependencies: [core_dependency, linux, check, vterm])
support_dependency = declare_dependency(link_with: support, include_directories: '.',
  dependencies: [core_dependency, linux, check, vterm, cc.find_library('util')])

test_environment = environment({
  'SCENEDBG': scenedbg.full_path(),
  'SCENEDBG_TEST_DATA': meson.current_source_dir() / 'data',
  'SCENEDBG_BUILD': meson.project_build_root(),
})

foreach name : [
  'analysis/changes',
  'analysis/check',
  'analysis/generated',
  'analysis/graph',
  'analysis/reach',
  'analysis/scope',
  'analysis/story',
  'analysis/xref',
  'base/align',
  'base/file',
  'base/match',
  'cli/endings',
  'cli/hostile_text',
  'cli/interrupt',
  'cli/limits',
  'cli/outputs',
  'cli/program',
  'commands/debugging',
  'debug/history',
  'debug/replay',
  'drive/replay',
  'drive/simulation',
  'drive/solve',
  'drive/stuck',
  'edit/edit',
  'edit/undo',
  'edit/written',
  'formats/packing',
  'formats/po',
  'formats/text',
  'fuzz/confine',
  'games/ffl3/analysis',
  'games/ffl3/banks',
  'games/ffl3/battle',
  'games/ffl3/call',
  'games/ffl3/edit',
  'games/ffl3/load',
  'games/ffl3/native',
  'games/ffl3/padding',
  'games/ffl3/patch',
  'games/ffl3/rom',
  'games/ffl3/running',
  'games/ffl3/sm83',
  'games/ffl3/source',
  'games/ffl3/states',
  'games/ffl3/vectors',
  'games/ffl3/words',
  'games/legaia/background',
  'games/legaia/engine/agreement',
  'games/legaia/engine/guest',
  'games/legaia/engine/real',
  'games/legaia/formats/carrier',
  'games/legaia/formats/cue',
  'games/legaia/formats/lzs',
  'games/legaia/formats/map',
  'games/legaia/formats/ppf',
  'games/legaia/hangs',
  'games/legaia/load/card',
  'games/legaia/load/chd',
  'games/legaia/load/damage',
  'games/legaia/load/disc',
  'games/legaia/load/state',
  'games/legaia/menus',
  'games/legaia/names',
  'games/legaia/patch',
  'games/legaia/playstation/gte',
  'games/legaia/playstation/r3000',
  'games/legaia/real_state',
  'games/legaia/records',
  'games/legaia/resume',
  'games/legaia/retail',
  'games/legaia/runtime',
  'games/legaia/source',
  'games/legaia/table',
  'games/legaia/vectors',
  'games/legaia/waits',
  'games/legaia/walking',
  'games/legaia/world',
  'live/dialects',
  'live/qemu',
  'notes/fingerprint',
  'notes/notes',
  'notes/record_print',
  'shell/narration',
  'shell/reloading',
  'shell/rows',
  'shell/typed_notes',
  'shell/typing',
  'source/language',
  'source/places',
  'source/released',
  'translate/fitting',
  'translate/real',
  'translate/translate',
  'tui/acc24',
  'tui/dialogue',
  'tui/editor',
  'tui/layout',
  'tui/questions',
  'tui/real_state',
  'tui/screen',
  'tui/source',
  'tui/stage',
  'tui/stops',
]
  test(name, executable(name.underscorify() + '_test', name + '_test.c', dependencies: support_dependency),
    env: test_environment, depends: scenedbg, timeout: 900)
endforeach

test('tui/overflow', executable('tui_overflow_test', 'tui/overflow_test.c', objects: scenedbg.extract_objects(screen_sources),
    dependencies: [support_dependency, screen_dependencies]), env: test_environment)

toy = executable('toy_scenedbg', 'games/toy/toy.c', objects: scenedbg.extract_all_objects(recursive: false),
  dependencies: screen_dependencies)
test('games/toy', executable('toy_test', 'games/toy/toy_test.c', 'games/toy/toy.c', dependencies: support_dependency),
  env: test_environment, depends: toy, timeout: 900)

foreach name : [
  'acc24',
  'engine',
  'field',
  'history',
  'limits',
  'listing',
  'patch',
  'screen',
  'simulate',
  'text',
  'xref',
]
  benchmark(name, executable(name + '_bench', 'bench' / name + '_bench.c', dependencies: support_dependency),
    env: test_environment, depends: scenedbg, timeout: 900)
endforeach

solve_bench = executable('solve_bench', 'bench/solve_bench.c', dependencies: support_dependency)
benchmark('solve', solve_bench, env: test_environment, depends: scenedbg, timeout: 1800)
benchmark('seeds', solve_bench, args: ['0', '199'], env: test_environment, depends: scenedbg, timeout: 3600)

test('docs/links', find_program('check-links'))

# The pages that have examples.
run_examples = find_program('run-examples')
foreach page : [
  'how-to/attach', 'how-to/check-a-mod', 'how-to/find', 'how-to/fix-a-softlock', 'how-to/go-back',
  'how-to/keep-notes', 'how-to/patch-a-disc', 'how-to/patch-a-rom', 'how-to/play', 'how-to/solve',
  'how-to/start-from-a-save', 'how-to/translate', 'reference/acc24', 'reference/basics', 'reference/field-source',
  'reference/files', 'reference/limits', 'reference/scripting', 'tutorial/acc24', 'tutorial/field',
]
  test('docs' / page + '.md', run_examples, args: files('../docs' / page + '.md'),
    env: test_environment, depends: scenedbg, timeout: 300)
endforeach

# A program built without the sanitizers cannot load a library built with them.
if get_option('b_sanitize') == 'none'
  test('installed', find_program('installed'), env: test_environment, depends: [scenedbg, libscenedbg, man_page])
endif

subdir('fuzz')
subdir('library')
