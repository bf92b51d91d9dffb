test('ipopt-plugin',
     executable('test-ipopt-plugin', 'ipopt_plugin.c', 'ipopt_split.c', ipopt_split_source,
                include_directories: [public_includes, ipopt_includes], link_with: sds_ipopt,
                dependencies: [criterion, math]),
     suite: 'interfaces')

test('ipopt-backend',
     executable('test-ipopt-backend', 'ipopt_backend.c', ipopt_sources,
                include_directories: ipopt_includes, dependencies: on_emulator),
     suite: ['interfaces', 'emulated'], timeout: 120)

# Python cannot load a plug-in that was built with a sanitizer.
python = find_program('python3', required: false)
if python.found() and get_option('b_sanitize') == 'none'
  test('ipopt', python, args: [files('with_ipopt.py'), sds_ipopt], suite: 'interfaces',
       timeout: 120)
endif

# Through TAP, Meson sees that the tests were skipped where there is no device.
if cusparse.found()
  test('cusparse', executable('test-cusparse', 'cusparse.c', dependencies: [on_library, cusparse]),
       args: '--tap=-', protocol: 'tap', suite: ['interfaces', 'cuda'])
endif
