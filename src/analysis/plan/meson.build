common_sources += files('chains.c', 'plan.c', 'signals.c', 'tasks.c', 'updates.c')
