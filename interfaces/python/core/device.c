/* DLPack's capsules and CUDA's runtime. A build without CUDA has none of these functions. */
#include "core.h"

#ifdef SDS_WITH_CUDA
#include <cuda_runtime_api.h>

/* How the tensor in a capsule named "dltensor" begins. */
typedef struct {
    char *data;
    int32_t device_type, device_id, ndim;
    uint8_t type_code, bits;
    uint16_t lanes;
    const int64_t *shape, *strides;
    uint64_t byte_offset;
} Tensor;

static PyObject *tuple_of(const int64_t *numbers, int32_t count)
{
    PyObject *tuple = PyTuple_New(count);
    for (int32_t k = 0; tuple && k < count; k++) {
        PyObject *number = PyLong_FromLong(numbers[k]);
        if (!number || PyTuple_SetItem(tuple, k, number) != 0)
            Py_CLEAR(tuple);
    }
    return tuple;
}

static PyObject *read_dlpack(PyObject *Py_UNUSED(module), PyObject *capsule)
{
    const Tensor *tensor = PyCapsule_GetPointer(capsule, "dltensor");
    if (!tensor)
        return NULL;
    return Py_BuildValue("kiiNN", (uintptr_t)tensor->data + tensor->byte_offset, tensor->type_code,
                         tensor->bits * tensor->lanes, tuple_of(tensor->shape, tensor->ndim),
                         tuple_of(tensor->strides, tensor->strides ? tensor->ndim : 0));
}

static PyObject *answer(cudaError_t error, int result)
{
    if (error == cudaSuccess)
        return PyLong_FromLong(result);
    (void)cudaGetLastError();
    return PyErr_Format(PyExc_RuntimeError, "CUDA failed: %s", cudaGetErrorString(error));
}

static PyObject *device_of(PyObject *Py_UNUSED(module), PyObject *address)
{
    struct cudaPointerAttributes attributes = {0};
    void *memory;
    if (!to_address(address, &memory))
        return NULL;
    const cudaError_t error =
        memory ? cudaPointerGetAttributes(&attributes, memory) : cudaGetDevice(&attributes.device);
    return answer(error, attributes.device);
}

static PyObject *swap_device(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    int device, before = 0;
    if (!PyArg_ParseTuple(arguments, "i", &device))
        return NULL;
    cudaError_t error = cudaGetDevice(&before);
    if (error == cudaSuccess && before != device)
        error = cudaSetDevice(device);
    return answer(error, before);
}

static PyObject *gather(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    void *to, *from, *stream;
    size_t count, bytes, stride;
    if (!PyArg_ParseTuple(arguments, "O&O&kkkO&", to_address, &to, to_address, &from, &count,
                          &bytes, &stride, to_address, &stream))
        return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    const cudaError_t error =
        stride == bytes
            ? cudaMemcpyAsync(to, from, count * bytes, cudaMemcpyDefault, stream)
            : cudaMemcpy2DAsync(to, bytes, from, stride, bytes, count, cudaMemcpyDefault, stream);
    PyEval_RestoreThread(thread);
    return answer(error, 0);
}

static PyObject *fill_with_nan(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    void *memory, *stream;
    size_t bytes;
    if (!PyArg_ParseTuple(arguments, "O&kO&", to_address, &memory, &bytes, to_address, &stream))
        return NULL;
    return answer(cudaMemsetAsync(memory, UINT8_MAX, bytes, stream), 0);
}

static PyObject *wait_for(PyObject *Py_UNUSED(module), PyObject *handle)
{
    void *stream;
    if (!to_address(handle, &stream))
        return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    const cudaError_t error = cudaStreamSynchronize(stream);
    PyEval_RestoreThread(thread);
    return answer(error, 0);
}

PyMethodDef device_functions[] = {{"read_dlpack", read_dlpack, METH_O, NULL},
                                  {"device_of", device_of, METH_O, NULL},
                                  {"swap_device", swap_device, METH_VARARGS, NULL},
                                  {"gather", gather, METH_VARARGS, NULL},
                                  {"fill_with_nan", fill_with_nan, METH_VARARGS, NULL},
                                  {"wait_for", wait_for, METH_O, NULL},
                                  {0}};
#else
PyMethodDef device_functions[] = {{0}};
#endif
