embedded = custom_target('embedded',
  input: run_command('sh', '-c', 'ls *.tsv *.field *.acc24 2>/dev/null || true', check: true).stdout().split(),
  output: ['embedded.c', 'embedded.h'],
  command: [find_program('../scripts/embed'), '@OUTPUT@', '@INPUT@'])

install_data('scenedbg.bash', rename: 'scenedbg', install_dir: get_option('datadir') / 'bash-completion/completions')
