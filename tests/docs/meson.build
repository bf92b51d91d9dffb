examples = custom_target(output: 'examples.c', depfile: 'examples.d', depend_files: 'manual.py',
                         command: [find_program('extract_c.py'), '@OUTPUT@', '@DEPFILE@'])
test('manual-c', executable('test-manual', examples, dependencies: on_emulator), suite: 'emulated')
test('manual-commands', find_program('run_commands.py'), args: sds_program, suite: 'host')
test('manual-links', find_program('check_links.py'), suite: 'host')
