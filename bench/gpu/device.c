/* The driver's platform on a CUDA device: the data is there before the clock starts, and events
 * enclose each whole call. */
#include "device.h"

#include <stdlib.h>

#include "output/messages.h"
#include "platform.h"

SparseMatrix device_matrix;
double *device_x, *device_b;
cudaStream_t device_stream;

static const SparseMatrix *host_matrix;
static const char *method;
static cudaEvent_t started, ended;
static size_t free_at_start;

static void require(cudaError_t error)
{
    if (error != cudaSuccess)
        exit(complain(STATUS_OTHER, "CUDA: %s", cudaGetErrorString(error)));
}

static void copy(void *to, const void *from, size_t bytes)
{
    require(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, device_stream));
    require(cudaStreamSynchronize(device_stream));
}

/* Lasts as long as the program. Holds a copy of `contents`, unless that is NULL. */
static void *device_array(const void *contents, int64_t count, size_t element_bytes)
{
    void *array = NULL;
    require(cudaMalloc(&array, ((size_t)count + 1) * element_bytes));
    if (contents)
        copy(array, contents, (size_t)count * element_bytes);
    return array;
}

static void upload(const SparseMatrix *a)
{
    host_matrix = a;
    device_matrix =
        (SparseMatrix){a->n, a->nnz, device_array(a->starts, (int64_t)a->n + 1, sizeof *a->starts),
                       device_array(a->rows, a->nnz, sizeof *a->rows),
                       device_array(a->values, a->nnz, sizeof *a->values)};
    device_x = device_array(NULL, a->n, sizeof *device_x);
    device_b = device_array(NULL, a->n, sizeof *device_b);
}

static void start_clock(void)
{
    require(cudaStreamSynchronize(device_stream));
    require(cudaEventRecord(started, device_stream));
}

static double stop_clock(void)
{
    float milliseconds = 0;
    require(cudaEventRecord(ended, device_stream));
    require(cudaEventSynchronize(ended));
    require(cudaEventElapsedTime(&milliseconds, started, ended));
    return milliseconds;
}

bool platform_step(double *x, double *b, double *factorization, double *solve)
{
    const size_t vector_bytes = (size_t)host_matrix->n * sizeof *x;
    copy(device_matrix.values, host_matrix->values, (size_t)host_matrix->nnz * sizeof(double));
    copy(device_b, b, vector_bytes);
    require(cudaMemsetAsync(device_x, 0xff, vector_bytes, device_stream)); /* NaN */

    start_clock();
    const bool enqueued = solver_factorize();
    *factorization = stop_clock();
    if (!enqueued)
        return false;
    if (!solver_succeeded()) {
        print_error("%s failed at a pivot", method);
        return false;
    }

    start_clock();
    const bool solved = solver_solve(device_x, device_b);
    *solve = stop_clock();
    copy(x, device_x, vector_bytes);
    return solved;
}

/* Solves a tridiagonal system, so that the timed analysis does not pay for starting a library. */
static void warm_up(Problem problem)
{
    enum { N = 100, NNZ = 2 * N - 1 };
    static int32_t starts[N + 1], rows[NNZ];
    static double values[NNZ], x[N], b[N];
    static const SparseMatrix matrix = {N, NNZ, starts, rows, values};
    for (int32_t k = 0; k < NNZ; k++) {
        rows[k] = (k + 1) / 2;
        values[k] = k % 2 == 0 ? 4 : -1;
        starts[k / 2 + 1] = k + 1;
    }
    problem.matrix = &matrix;
    problem.setting = solver_settings[0]; /* Others need not suit so small a matrix. */
    upload(&matrix);
    double factorization, solve;
    if (!solver_analyze(&problem) || !platform_step(x, b, &factorization, &solve))
        exit(complain(STATUS_OTHER, "the solver failed on the matrix that warms it up"));
}

static size_t free_bytes(void)
{
    size_t available = 0, total = 0;
    require(cudaMemGetInfo(&available, &total));
    return available;
}

void platform_open(const Problem *problem)
{
    method = problem->definite ? "Cholesky" : "LDL'";
    require(cudaStreamCreate(&device_stream));
    require(cudaEventCreate(&started));
    require(cudaEventCreate(&ended));
    warm_up(*problem);
    upload(problem->matrix);
    free_at_start = free_bytes();
}

double platform_megabytes(void)
{
    return ((double)free_at_start - (double)free_bytes()) / (1 << 20);
}
