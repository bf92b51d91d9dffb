files_sources = files('assemble.c', 'boeing.c', 'bytes.c', 'entries.c', 'error.c', 'fields.c',
                      'market.c', 'number.c', 'ordering.c', 'output.c', 'plain.c', 'read.c',
                      'text.c')
files_dependencies = [dependency('libarchive'), dependency('zlib'), math]

# For the program, the benchmarks and the tests: #include "files/files.h".
files_dep = declare_dependency(
  link_with: static_library('sds_files', files_sources, include_directories: '..',
                            dependencies: files_dependencies),
  include_directories: include_directories('..'),
  dependencies: files_dependencies)
