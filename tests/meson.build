if meson.is_subproject()
  subdir_done()
endif
criterion = dependency('criterion', required: get_option('tests'), include_type: 'system')
if not criterion.found() or not add_languages('cpp', native: false, required: get_option('tests'))
  subdir_done()
endif

if get_option('b_sanitize') == 'thread'
  criterion = declare_dependency(sources: 'support/thread_sanitizer.c', dependencies: criterion,
                                 link_args: '-Wl,--defsym=rand_r=draw_arena_place')
endif

test_includes = [library_includes, include_directories('.')]
cuda_only = ['--filter', '*/*_cuda']
host_only = ['--filter', '*/!(*_cuda)']

subdir('emulator')
subdir('support')

foreach folder : ['analysis', 'api', 'cli', 'backends', 'fuzz', 'guest', 'memory', 'plan', 'profile']
  subdir(folder)
endforeach
subdir('docs')
subdir('interfaces')
subdir('soak')
subdir('tools')
subdir('mpi')

cli_arguments = ['-DSDS_PROGRAM="@0@"'.format(sds_program.full_path())]

# The tests whose names end in _cuda run twice: in the suite `cuda` on a device, if there is one,
# and in the suite `emulated` on the emulator. All others are in the suite `host`.
foreach name : ['analysis', 'api', 'cli', 'backends', 'guest', 'plan', 'profile']
  needs = [criterion, get_variable(name + '_test_dependencies', [])]
  objects = static_library(name + '_tests', get_variable(name + '_tests'),
                           include_directories: test_includes,
                           c_args: name == 'cli' ? cli_arguments : [], dependencies: needs)

  program = executable('test-' + name, link_whole: objects, dependencies: [on_library, needs])
  test(name, program, args: host_only, suite: 'host', timeout: 300,
       depends: name == 'cli' ? sds_program : [])
  if name == 'cli' # it runs the program, which has no emulated build
    test('cli-cuda', program, args: cuda_only, suite: 'cuda', timeout: 300, depends: sds_program)
  elif name in ['api', 'backends', 'guest', 'profile']
    emulated = executable('test-' + name + '-emulated', get_variable(name + '_emulated_tests', []),
                          link_whole: objects, dependencies: [on_emulator, needs])
    test(name + '-cuda', program, args: cuda_only, suite: 'cuda', timeout: 300)
    test(name + '-emulated', emulated, args: cuda_only, suite: 'emulated', timeout: 300)
  endif
endforeach
