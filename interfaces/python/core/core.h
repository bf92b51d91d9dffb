/* pysds._core: the calls of the C API and of CUDA that the package needs. _core.pyi describes them.
 *
 * They trust their callers, who check each array's type and size, and keep it alive. */
#pragma once

#include <Python.h>

extern PyMethodDef solver_functions[], device_functions[];

/* For the format "O&": an int is an address, None is NULL, and anything else a contiguous array. */
int to_address(PyObject *object, void *address);
