# released/ holds the header and the example of release 0.1.0, unchanged.
released_examples = []
foreach name, header : {'as_released': 'released', 'rebuilt': '../../include'}
  released_examples += executable('example_' + name, 'released/example.c', include_directories: header,
    link_with: libscenedbg)
endforeach

foreach name : ['code', 'handler', 'released', 'running']
  test('library' / name,
    executable(name + '_test', name + '_test.c', dependencies: support_dependency, link_with: libscenedbg),
    env: test_environment, depends: released_examples, timeout: 900)
endforeach
