pytest = find_program('pytest-3', 'pytest', required: false)
if pytest.found()
  test('tools', pytest, args: ['-q', '-p', 'no:cacheprovider', meson.current_source_dir()],
       env: {'SDS_PROGRAM': sds_program.full_path()}, depends: sds_program, suite: 'host',
       timeout: 300)
endif
