sds_mpi_sources = files('analysis.c', 'call.c', 'create.c', 'factor.c', 'gathered.c', 'input.c',
                        'mapping.c', 'multiply.c', 'operations.c', 'part.c', 'phases.c',
                        'product.c', 'ranks.c', 'reordering.c', 'results.c', 'route.c', 'scans.c',
                        'settings.c', 'share_memory.c', 'whole.c')
