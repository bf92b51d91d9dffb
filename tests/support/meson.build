# Few machines have a locale with a decimal comma installed, so the build makes one.
localedef = find_program('localedef', required: false)
locale_folder = ''
if localedef.found() and import('fs').exists('/usr/share/i18n/locales/de_DE')
  locale_folder = meson.current_build_dir()
  run_command(localedef, '-i', 'de_DE', '-f', 'ISO-8859-1', locale_folder / 'de_DE', check: true)
endif

support = static_library('support', 'dense.c', 'fixture.c', 'known.c', 'matrices.c',
                         'random_tuning.c', 'reference.c', 'scratch.c', 'surroundings.c',
                         c_args: '-DLOCALE_FOLDER="@0@"'.format(locale_folder),
                         include_directories: test_includes, dependencies: criterion)

# A test program takes one of the two dependencies below.

on_emulator = declare_dependency(
  link_with: [support, sds_emulated,
              static_library('emulated_device', 'device.c', c_args: '-DSDS_WITH_CUDA',
                             include_directories: emulated_includes, dependencies: criterion)],
  include_directories: emulated_includes, dependencies: [criterion, common_dependencies])

# Without the toolkit, the emulator supplies the CUDA calls that no test will then reach.
real_device = static_library('real_device', 'device.c', c_args: backend_arguments,
                             include_directories: with_cuda ? test_includes : emulated_includes,
                             link_with: with_cuda ? [] : emulator,
                             dependencies: [criterion, cudart])

on_library = declare_dependency(
  link_with: [support, real_device, sds_libraries.get_static_lib()],
  include_directories: test_includes, dependencies: [criterion, common_dependencies, cudart])
