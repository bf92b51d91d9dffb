common_sources += files('counter.c', 'processors.c', 'team.c')
