#include "core.h"

#include <math.h>
#include <sds/sds.h>
#include <stdbool.h>

int to_address(PyObject *object, void *address)
{
    Py_buffer buffer = {0};
    if (PyLong_Check(object))
        buffer.buf = PyLong_AsVoidPtr(object);
    else if (object != Py_None)
        PyObject_GetBuffer(object, &buffer, PyBUF_SIMPLE);
    *(void **)address = buffer.buf;
    PyBuffer_Release(&buffer);
    return !PyErr_Occurred();
}

static double value_at(const void *values, int type, int32_t place)
{
    return type == SDS_FLOAT64 ? ((const double *)values)[place] : ((const float *)values)[place];
}

static PyObject *pairs_agree(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const void *values;
    const int32_t(*pairs)[2];
    int type;
    Py_ssize_t count;
    double tolerance;
    if (!PyArg_ParseTuple(arguments, "O&iO&nd", to_address, &values, &type, to_address, &pairs,
                          &count, &tolerance))
        return NULL;
    bool agree = true;
    PyThreadState *thread = PyEval_SaveThread();
    for (Py_ssize_t k = 0; k < count; k++) {
        const double one = value_at(values, type, pairs[k][0]);
        const double other = value_at(values, type, pairs[k][1]), gap = fabs(one - other);
        agree &= (gap <= tolerance * fabs(one)) & (gap <= tolerance * fabs(other));
    }
    PyEval_RestoreThread(thread);
    return PyBool_FromLong(agree);
}

static PyObject *tuning_field(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    int index;
    if (!PyArg_ParseTuple(arguments, "i", &index))
        return NULL;
    const SDSTuningField *field = sds_tuning_field(index);
    return Py_BuildValue("s", field ? field->name : NULL);
}

static PyObject *param_help(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    int index;
    if (!PyArg_ParseTuple(arguments, "i", &index))
        return NULL;
    return Py_BuildValue("s", sds_param_help(index));
}

static PyMethodDef functions[] = {{"pairs_agree", pairs_agree, METH_VARARGS, NULL},
                                  {"tuning_field", tuning_field, METH_VARARGS, NULL},
                                  {"param_help", param_help, METH_VARARGS, NULL},
                                  {0}};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "pysds._core", .m_methods = functions};

#define ADD(constant) PyModule_AddIntMacro(module, constant)

PyMODINIT_FUNC PyInit__core(void)
{
    PyObject *module = PyModule_Create(&definition);
    if (module &&
        (PyModule_AddFunctions(module, solver_functions) ||
         PyModule_AddFunctions(module, device_functions) ||
         PyModule_AddStringConstant(module, "version", sds_version()) || ADD(SDS_SPD) ||
         ADD(SDS_SYMMETRIC) || ADD(SDS_INDEFINITE) || ADD(SDS_BACKEND_AUTO) ||
         ADD(SDS_BACKEND_CPU) || ADD(SDS_BACKEND_CUDA) || ADD(SDS_FLOAT64) || ADD(SDS_FLOAT32) ||
         ADD(SDS_INT32) || ADD(SDS_INT64) || ADD(SDS_TEXT) || ADD(SDS_POINTER) || ADD(SDS_CSR) ||
         ADD(SDS_CSC) || ADD(SDS_TRIPLETS) || ADD(SDS_LOWER_PART) || ADD(SDS_UPPER_PART) ||
         ADD(SDS_HOST) || ADD(SDS_DEVICE) || ADD(SDS_PHASE_SOLVE) || ADD(SDS_PHASE_PERMUTATION) ||
         ADD(SDS_PHASE_FORWARD) || ADD(SDS_PHASE_DIAGONAL) || ADD(SDS_PHASE_BACKWARD) ||
         ADD(SDS_PHASE_INVERSE_PERMUTATION)))
        Py_CLEAR(module);
    return module;
}
