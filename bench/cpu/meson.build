# One program for each solver that is found; compare.py runs them.
peers_prefix = get_option('peers_prefix')
peer_library_folders = peers_prefix == '' ? [] : [peers_prefix / 'lib']
peer_includes = peers_prefix == '' ? [] : ['-isystem' + peers_prefix / 'include']
foreach folder : ['suitesparse', 'qdldl', 'mkl']
  peer_includes += ['-isystem' + (peers_prefix == '' ? '/usr' : peers_prefix) / 'include' / folder]
endforeach

# Each one's header, and its libraries.
peer_parts = {
  'cholmod': ['cholmod.h', ['cholmod']],
  'pardiso': ['mkl.h', ['mkl_rt']],
  'mumps': ['dmumps_c.h', ['dmumps_seq']],
  'qdldl': ['qdldl.h', ['qdldl', 'amd', 'metis']],
  'openblas': ['openblas_config.h', ['openblas']],
}
peers = {'sds': sds_dep}
foreach name, parts : peer_parts
  found = cc.has_header(parts[0], args: peer_includes)
  libraries = []
  foreach library : parts[1]
    libraries += cc.find_library(library, dirs: peer_library_folders, required: false)
    found = found and libraries[-1].found()
  endforeach
  if found
    peers += {name: declare_dependency(dependencies: libraries, compile_args: peer_includes)}
  endif
endforeach

# The driver checks solutions with the program's own code.
cpu_driver = static_library('cpu_driver', 'driver.c', '../../cli/output/messages.c',
                            '../../cli/system/system.c', '../../cli/timing/accuracy.c',
                            dependencies: [sds_dep, files_dep])
foreach name, peer : peers
  if name == 'openblas'
    executable('time-dense', 'dense.c', dependencies: [sds_dep, files_dep, peer, math])
  else
    executable('time-' + name, 'solvers' / name + '.c', 'host.c', link_with: cpu_driver,
               dependencies: [peer, sds_dep, files_dep])
  endif
endforeach
executable('plan-span', 'span.c', link_with: cpu_driver, dependencies: [sds_dep, files_dep])
