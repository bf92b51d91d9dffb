qp = static_library('qp', 'qp.c', 'traffic.c', dependencies: [sds_dep, math])
qp_dep = declare_dependency(link_with: qp, dependencies: [sds_dep, math])

interior_point = executable('interior_point', 'interior_point.c', dependencies: qp_dep)
kkt_sequence = executable('kkt_sequence', 'kkt_sequence.c', dependencies: qp_dep)
two_stage = executable('two_stage', 'two_stage.c', dependencies: [sds_dep, math])

test('interior point on the CPU', interior_point, args: ['cpu', '30'], suite: 'examples')
test('interior point on CUDA', interior_point, args: ['cuda', '8'], suite: ['examples', 'cuda'])
test('two stages on the CPU', two_stage, args: 'cpu', suite: 'examples')
test('two stages on CUDA', two_stage, args: 'cuda', suite: ['examples', 'cuda'])

# Without a device, the tests on CUDA report themselves skipped.
cusparse = dependency('', required: false)
if with_cuda
  cusparse = cc.find_library('cusparse', dirs: cuda_library_folders, required: false,
                             has_headers: 'cusparse.h', header_args: cuda_include_arguments)
endif
if cusparse.found()
  device_loop = executable('device_loop', compile_cuda.process('device_loop.cu'),
                           dependencies: [sds_dep, cudart, cusparse, math], link_language: 'c')
  test('Newton in a CUDA graph', device_loop, suite: ['examples', 'cuda'])
endif
