# A few turns on a small grid. scripts/gpu-check runs the same program at full size.
soak = executable('test-soak', 'soak.c', 'test_ipopt.c', 'test_streams.c', link_with: sds_ipopt,
                  include_directories: ipopt_includes, dependencies: [on_library, files_dep])
test('soak', soak, args: host_only, suite: 'host', timeout: 300)
test('soak-cuda', soak, args: cuda_only, suite: 'cuda', timeout: 300)
test('soak-emulated',
     executable('test-soak-emulated', 'soak.c', 'test_streams.c',
                dependencies: [on_emulator, files_dep]),
     suite: 'emulated', timeout: 300)
