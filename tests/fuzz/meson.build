targets = static_library('targets', 'harness.c', 'probe.c', 'files.c', 'texts.c', 'machines.c',
  dependencies: support_dependency)

test('fuzz/seeded', executable('seeded', 'seeded.c', link_with: targets, dependencies: support_dependency),
  env: test_environment, timeout: 900)

cage = executable('cage', 'cage.c', '../support/confine.c', include_directories: '..',
  objects: scenedbg.extract_objects(screen_sources),
  dependencies: [screen_dependencies, linux])
test('fuzz/monkey', executable('monkey', 'monkey.c', link_with: targets, dependencies: support_dependency),
  env: test_environment, depends: cage, timeout: 900)

# scripts/fuzz builds this one, with everything instrumented.
if cc.get_id() == 'clang'
  executable('fuzzer', 'libfuzzer.c', '../support/confine.c', include_directories: '..',
    objects: targets.extract_all_objects(recursive: false), dependencies: [core_dependency, linux],
    link_args: '-fsanitize=fuzzer', build_by_default: false)
endif
