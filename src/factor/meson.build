common_sources += files('diagonal.c', 'factor.c', 'parts.c')
