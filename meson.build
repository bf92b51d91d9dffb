project('sds', 'c', version: '0.1.0', license: 'MIT', meson_version: '>=0.61',
        default_options: ['buildtype=release', 'b_ndebug=if-release', 'c_std=c11', 'cpp_std=c++17',
                          'warning_level=2'])

cc = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', language: 'c')

public_includes = include_directories('include')
math = cc.find_library('m')

subdir('packaging/cuda')
subdir('src')
subdir('packaging')
subdir('interfaces')
if get_option('program').disabled()
  subdir_done()
endif
subdir('cli')
subdir('examples')
subdir('tests')
subdir('bench')
