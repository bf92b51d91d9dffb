files_sources = files(
  'assemble.c', 'boeing.c', 'bytes.c', 'cells.c', 'entries.c', 'error.c', 'fields.c', 'foreign.c',
  'fortran.c', 'iajaa.c', 'market.c', 'number.c', 'octave.c', 'ordering.c', 'output.c', 'read.c',
  'section.c', 'symmetry.c', 'table.c', 'table_entries.c', 'table_matrix.c', 'table_vectors.c',
  'text.c')
files_dependencies = [dependency('libarchive'), dependency('zlib'), math]

# For the program, the benchmarks and the tests: #include "files/files.h".
files_dep = declare_dependency(
  link_with: static_library('sds_files', files_sources, include_directories: '..',
                            dependencies: files_dependencies),
  include_directories: include_directories('..'),
  dependencies: files_dependencies)
