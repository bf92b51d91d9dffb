subdir('ipopt')
subdir('python/pysds')
subdir('cudss')
