common_sources += files('amalgamation.c', 'borders.c', 'crew.c', 'elimination_tree.c', 'entries.c',
                        'jobs.c', 'pattern_building.c', 'postorder.c', 'sorted_lines.c',
                        'symbolic.c', 'transposition.c',
                        'siblings/batching.c', 'siblings/merging.c', 'siblings/siblings.c',
                        'siblings/thin_fronts.c',
                        'ordering/dissection.c', 'ordering/elimination.c',
                        'ordering/halves.c', 'ordering/isolation.c', 'ordering/lineage.c',
                        'ordering/metis_calls.c', 'ordering/minimum_degree.c',
                        'ordering/namespace.c', 'ordering/ordering.c', 'ordering/prediction.c',
                        'ordering/prospects.c', 'ordering/quotient_graph.c',
                        'ordering/reduction.c', 'ordering/rotation.c', 'ordering/schur.c',
                        'ordering/search.c', 'ordering/separator.c',
                        'ordering/round/fates.c', 'ordering/round/next_graph.c',
                        'ordering/round/round.c')

# A library for METIS's namespace takes none of the build's flags: no sanitizer or profiler has its
# runtime there. The stand-ins bring libm along, since some builds of METIS do not link it.
compile_for_namespace = [cc.cmd_array(), '-std=c11', '-O2', '-Wall', '-Wextra', '-ffreestanding',
                         '-fPIC', '-shared', '-s', '@INPUT@', '-o', '@OUTPUT@',
                         get_option('werror') ? '-Werror' : []]
stand_ins = custom_target(input: 'ordering/stand_ins.c', output: 'stand_ins.so',
                          depend_files: 'ordering/namespace.h',
                          command: [compile_for_namespace, '-Wl,--no-as-needed', '-lm'])
common_sources += custom_target(input: stand_ins, output: 'stand_ins_bytes.h', capture: true,
  command: ['sh', '-c', 'od -An -v -tu1 "$0" | sed -E "s/[0-9]+/&,/g"', '@INPUT@'])

metis = cc.find_library('metis', has_headers: ['metis.h'])
common_dependencies += metis

subdir('plan')
