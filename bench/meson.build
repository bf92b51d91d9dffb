if not get_option('benchmarks').disabled()
  subdir('cpu')
  subdir('analysis')
  subdir('gpu')
  subdir('mpi')
  subdir('results')
endif
