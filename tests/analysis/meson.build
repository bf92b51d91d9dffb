analysis_tests = files('analyze.c', 'test_fronts.c', 'test_halves.c', 'test_isolation.c',
                       'test_jobs.c', 'test_ordering.c', 'test_pattern.c')

# A program of its own, which is not linked with the library that it loads.
reloaded = sds_libraries.get_shared_lib()
test('reload',
     executable('test-reload', 'test_reload.c', include_directories: public_includes,
                c_args: '-DSDS_LIBRARY="@0@"'.format(reloaded.full_path()),
                dependencies: [criterion, cc.find_library('dl', required: false)]),
     depends: reloaded, suite: 'host')

# This METIS comes before the real one.
odd_metis = custom_target(input: 'odd_metis.c', output: 'libmetis-odd.so',
                          command: compile_for_namespace)
test('odd-metis',
     executable('test-odd-metis', 'test_odd_metis.c', link_args: odd_metis.full_path(),
                link_depends: odd_metis, dependencies: on_library),
     suite: 'host')
