# One program for each solver, on the CPU benchmark's driver; benchmark.py runs them.
if not with_cuda
  subdir_done()
endif

# build-cudss makes this link. Unlike a RUNPATH, an RPATH also lets cuDSS find cuBLAS.
cudss_root = meson.project_build_root() / 'cudss'
cudss_library = cudss_root / 'lib/libcudss.so.1'
gpu_solvers = {'sds': []}
if import('fs').exists(cudss_library)
  cudss_folders = ':'.join([cudss_root / 'lib'] + cuda_library_folders)
  gpu_solvers += {'cudss': declare_dependency(
    compile_args: ['-isystem' + cudss_root / 'include',
                   '-DTHREADING_LAYER="@0@"'.format(cudss_root / 'lib/libcudss_mtlayer_gomp.so.1')],
    link_args: [cudss_library, '-Wl,--disable-new-dtags', '-Wl,-rpath,' + cudss_folders])}
endif

gpu_programs = [executable('device-name', 'name.c', dependencies: cudart)]
foreach name, solver : gpu_solvers
  gpu_programs += executable('time-' + name, 'solvers' / name + '.c', 'device.c',
                             include_directories: '../cpu', link_with: cpu_driver,
                             dependencies: [solver, sds_dep, files_dep, cudart])
endforeach
alias_target('gpu-benchmark', gpu_programs)
