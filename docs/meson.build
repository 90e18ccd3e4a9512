generated_pages = files('reference/commands.md', 'reference/field-instructions.md', 'reference/acc24-instructions.md')
run_target('update-reference', command: [reference, generated_pages])
test('reference', reference, args: ['--check', generated_pages])

executable('example', 'example.c', include_directories: '../include', link_with: libscenedbg, build_by_default: false)

doc_folder = get_option('datadir') / 'doc' / meson.project_name()
install_subdir('.', install_dir: doc_folder, strip_directory: true, exclude_files: 'meson.build')
