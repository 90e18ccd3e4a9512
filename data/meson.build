embedded = custom_target('embedded',
  input: ['acc24-names.tsv', 'field-names.tsv', 'throne.field', 'robot.acc24'],
  output: ['embedded.c', 'embedded.h'],
  command: [find_program('../scripts/embed'), '@OUTPUT@', '@INPUT@'])

install_data('scenedbg.bash', rename: 'scenedbg', install_dir: get_option('datadir') / 'bash-completion/completions')
