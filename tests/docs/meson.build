extract_c = find_program('extract_c.py')
run_commands = find_program('run_commands.py')

examples = custom_target(output: 'examples.c', depfile: 'examples.d', depend_files: 'manual.py',
                         command: [extract_c, 'tests', '@OUTPUT@', '@DEPFILE@'])
test('manual-c', executable('test-manual', examples, dependencies: on_emulator), suite: 'emulated')
test('manual-commands', run_commands, args: sds_program, suite: 'host')
test('manual-links', find_program('check_links.py'), suite: 'host')
