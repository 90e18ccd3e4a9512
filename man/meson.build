man_page = custom_target('scenedbg.1', input: 'scenedbg.1.in', output: 'scenedbg.1',
  command: [reference, '--man', '@INPUT@'], capture: true,
  install: true, install_dir: get_option('mandir') / 'man1')
install_man('libscenedbg.3')
