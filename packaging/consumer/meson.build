project('consumer', 'c')

# An installed SDS, or else the one in subprojects/sds.
executable('consumer', 'main.c', dependencies: dependency('sds', fallback: 'sds'))

sds_mpi = dependency('sds_mpi', fallback: 'sds', required: false)
if sds_mpi.found()
  executable('mpi-consumer', 'mpi.c', dependencies: [sds_mpi, dependency('mpi', language: 'c')])
endif
