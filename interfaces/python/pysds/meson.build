# The build folder gets the whole package too, so that the tests can import it from there.
if get_option('python').disabled()
  subdir_done()
endif
python_installation = import('python').find_installation(required: get_option('python'))
if not python_installation.found()
  subdir_done()
endif
in_package = {'install': true, 'install_tag': 'python-runtime',
              'install_dir': python_installation.get_install_dir(pure: false) / 'pysds'}

foreach file : ['__init__.py', '_core.pyi', '_device.py', '_errors.py', '_factor.py', '_host.py',
                '_matrices.py', '_parameters.py', '_pattern.py', '_symmetry.py', '_views.py',
                'py.typed']
  configure_file(input: file, output: file, copy: true, kwargs: in_package)
endforeach

# The package has its own copy of the library, under a name that no other SDS in the process has.
package_library = shared_library(
  'sds_python', link_whole: sds_libraries.get_static_lib(),
  dependencies: [common_dependencies, cudart],
  install_rpath: ':'.join(cuda_library_folders), kwargs: in_package)

on_package_library = in_package + {
  'link_with': package_library, 'include_directories': public_includes,
  'gnu_symbol_visibility': 'hidden', 'install_rpath': ':'.join(['$ORIGIN'] + cuda_library_folders)}

pysds_binaries = [
  shared_module('_core', '../core/device.c', '../core/module.c', '../core/solver.c',
                name_prefix: '', name_suffix: 'abi3.so',
                c_args: ['-DPy_LIMITED_API=0x030B0000', backend_arguments],
                dependencies: [python_installation.dependency().as_system(), cudart],
                kwargs: on_package_library),
  shared_module('ipopt', ipopt_sources, dependencies: ipopt_dependencies, name_prefix: 'libsds_',
                link_args: ipopt_link_arguments, kwargs: on_package_library)]
alias_target('pysds', pysds_binaries)
