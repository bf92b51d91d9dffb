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

cudss_tests = files('cudss/client.c', 'cudss/test_calls.c', 'cudss/test_schur.c',
                    'cudss/test_solves.c')
foreach abi, abi_argument : cudss_abis
  test('cudss-' + abi + '-emulated',
       executable('test-cudss-' + abi + '-emulated', cudss_tests, cudss_sources,
                  c_args: abi_argument, include_directories: cudss_includes,
                  dependencies: on_emulator),
       suite: ['interfaces', 'emulated'], timeout: 120)
  if with_cuda
    test('cudss-' + abi,
         executable('test-cudss-' + abi, cudss_tests, c_args: abi_argument,
                    include_directories: [test_includes, cudss_includes],
                    link_with: [real_device, cudss_libraries[abi]],
                    dependencies: [criterion, cudart, math]),
         args: '--tap=-', protocol: 'tap', suite: ['interfaces', 'cuda'], timeout: 120)
  endif
endforeach
