/* A solver in a capsule. Each call that may take long releases the GIL. */
#include "core.h"

#include <sds/sds.h>
#include <stdbool.h>
#include <time.h>

static const char capsule_name[] = "pysds.Solver";

/* Taking the GIL can cost another thread's whole time slice, so the analysis seldom does. */
static const double seconds_between_signal_checks = 0.05;

/* None, or the exception that _errors.py makes of the status. */
static PyObject *answer(SDSStatus status)
{
    if (status == SDS_OK)
        Py_RETURN_NONE;
    PyObject *errors = PyImport_ImportModule("pysds._errors");
    PyObject *error = errors ? PyObject_CallMethod(errors, "error_for", "sy",
                                                   sds_status_name(status), sds_error_message())
                             : NULL;
    if (error)
        PyErr_SetObject((PyObject *)Py_TYPE(error), error);
    Py_XDECREF(error);
    Py_XDECREF(errors);
    return NULL;
}

#define WITHOUT_GIL(statement)                                                                     \
    do {                                                                                           \
        PyThreadState *thread = PyEval_SaveThread();                                               \
        statement;                                                                                 \
        PyEval_RestoreThread(thread);                                                              \
    } while (0)

static int to_solver(PyObject *capsule, void *solver)
{
    return (*(void **)solver = PyCapsule_GetPointer(capsule, capsule_name)) != NULL;
}

/* Every call has waited for its work, and the caller's stream may be gone by now. */
static void destroy(PyObject *capsule)
{
    SDSSolver *solver = PyCapsule_GetPointer(capsule, capsule_name);
    (void)sds_set_param(solver, "stream", SDS_POINTER, &(void *){NULL}, 1);
    sds_destroy(solver);
}

static PyObject *create(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    SDSMatrix matrix = {.size = sizeof matrix};
    SDSTuning tuning = {.size = sizeof tuning};
    SDSStructure structure;
    SDSBackend backend;
    const char *path;
    if (!PyArg_ParseTuple(arguments, "llO&O&iiiiiiiz", &matrix.n, &matrix.nnz, to_address,
                          &matrix.rows, to_address, &matrix.columns, &matrix.format, &matrix.view,
                          &matrix.index_type, &matrix.value_type, &matrix.value_memory, &structure,
                          &backend, &path))
        return NULL;
    SDSStatus status =
        path ? sds_load_tuning(path, &tuning, backend == SDS_BACKEND_AUTO ? &backend : NULL)
             : SDS_OK;
    SDSSolver *solver = NULL;
    if (status == SDS_OK)
        WITHOUT_GIL(status =
                        sds_create(&matrix, structure, backend, path ? &tuning : NULL, &solver));
    if (status != SDS_OK)
        return answer(status);
    PyObject *capsule = PyCapsule_New(solver, capsule_name, destroy);
    if (!capsule)
        sds_destroy(solver);
    return capsule;
}

typedef struct {
    PyThreadState *thread;
    double last_check;
    bool has_raised;
} Watch;

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static int run_signal_handlers(void *context)
{
    Watch *watch = context;
    if (!watch->has_raised && seconds_now() > watch->last_check + seconds_between_signal_checks) {
        PyEval_RestoreThread(watch->thread);
        watch->has_raised = PyErr_CheckSignals() != 0;
        watch->thread = PyEval_SaveThread();
        watch->last_check = seconds_now();
    }
    return watch->has_raised;
}

static PyObject *analyze(PyObject *Py_UNUSED(module), PyObject *capsule)
{
    SDSSolver *solver;
    if (!to_solver(capsule, &solver))
        return NULL;
    Watch watch = {PyEval_SaveThread(), seconds_now(), false};
    (void)sds_set_interrupt(solver, run_signal_handlers, &watch);
    const SDSStatus status = sds_analyze(solver);
    (void)sds_set_interrupt(solver, NULL, NULL);
    PyEval_RestoreThread(watch.thread);
    return watch.has_raised ? NULL : answer(status);
}

static SDSStatus factor_values(SDSSolver *solver, const void *values, int64_t *info)
{
    SDSStatus status = sds_update(solver, values);
    status = status ? status : sds_refactorize(solver);
    return status ? status : sds_get_info(solver, info);
}

static PyObject *refactorize(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    SDSSolver *solver;
    const void *values;
    if (!PyArg_ParseTuple(arguments, "O&O&", to_solver, &solver, to_address, &values))
        return NULL;
    int64_t info = 0;
    SDSStatus status;
    WITHOUT_GIL(status = factor_values(solver, values, &info));
    return status ? answer(status) : PyLong_FromLong(info);
}

static PyObject *execute(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    SDSSolver *solver;
    SDSPhase phase;
    SDSVectors vectors = {.size = sizeof vectors};
    if (!PyArg_ParseTuple(arguments, "O&iO&O&l", to_solver, &solver, &phase, to_address, &vectors.x,
                          to_address, &vectors.b, &vectors.count))
        return NULL;
    SDSStatus status;
    WITHOUT_GIL(status = sds_execute(solver, phase, &vectors));
    return answer(status);
}

static PyObject *get_schur(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    SDSSolver *solver;
    void *schur;
    if (!PyArg_ParseTuple(arguments, "O&O&", to_solver, &solver, to_address, &schur))
        return NULL;
    SDSStatus status;
    WITHOUT_GIL(status = sds_get_schur(solver, schur, 0));
    return answer(status);
}

static PyObject *get_inverse(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    SDSSolver *solver;
    void *diagonal, *entries;
    if (!PyArg_ParseTuple(arguments, "O&O&O&", to_solver, &solver, to_address, &diagonal,
                          to_address, &entries))
        return NULL;
    SDSStatus status;
    WITHOUT_GIL(status = sds_get_inverse(solver, diagonal, entries));
    return answer(status);
}

static PyObject *access_param(PyObject *arguments, bool sets)
{
    SDSSolver *solver;
    const char *name;
    SDSType type;
    void *values;
    int64_t count;
    if (!PyArg_ParseTuple(arguments, "O&siO&l", to_solver, &solver, &name, &type, to_address,
                          &values, &count))
        return NULL;
    SDSStatus status;
    WITHOUT_GIL(status = sets ? sds_set_param(solver, name, type, values, count)
                              : sds_get_param(solver, name, type, values, count));
    return answer(status);
}

static PyObject *set_param(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    return access_param(arguments, true);
}

static PyObject *get_param(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    return access_param(arguments, false);
}

PyMethodDef solver_functions[] = {{"create", create, METH_VARARGS, NULL},
                                  {"analyze", analyze, METH_O, NULL},
                                  {"refactorize", refactorize, METH_VARARGS, NULL},
                                  {"execute", execute, METH_VARARGS, NULL},
                                  {"get_schur", get_schur, METH_VARARGS, NULL},
                                  {"get_inverse", get_inverse, METH_VARARGS, NULL},
                                  {"set_param", set_param, METH_VARARGS, NULL},
                                  {"get_param", get_param, METH_VARARGS, NULL},
                                  {0}};
