cli_tests = files('harness.c', 'test_commands.c', 'test_compression.c', 'test_formats.c',
                  'test_limits.c', 'test_numbers.c', 'test_numerics.c', 'test_orderings.c',
                  'test_output.c', 'test_search.c', 'test_surroundings.c', 'test_tuning.c')
cli_tests += files('spellings.c', 'test_boeing.c', 'test_octave.c', 'test_symmetry.c', 'test_tables.c')
cli_test_dependencies = [declare_dependency(link_with: cli_library, dependencies: cli_dependencies)]

foreach name, source : {'jansson': 'test_profile.c', 'expat': 'test_picture.c'}
  parser = dependency(name, required: get_option('tests'))
  if parser.found()
    cli_tests += files(source)
    cli_test_dependencies += parser
  endif
endforeach
