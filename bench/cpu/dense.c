/* The packed kernels against OpenBLAS, on one thread: SDS factorizes one dense front, with its
 * diagonal blocks and all, in turns with a dgemm of as many flops.
 *
 *     PROGRAM [ORDER [CPU_ISA]] */
#include <cblas.h>
#include <math.h>
#include <sds/sds.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"

enum { TURNS = 7 };

/* An arrow whose full column comes first. It has few entries, and its factor is dense. */
static void fill_matrix(int32_t n, int32_t *starts, int32_t *rows, double *values)
{
    int32_t count = starts[0] = 0;
    for (int32_t j = 0; j < n; starts[++j] = count)
        for (int32_t i = j; i < (j == 0 ? n : j + 1); i++, count++) {
            rows[count] = i;
            values[count] = i == j ? n : sin(count);
        }
}

/* `room` has n * n values, for dgemm. */
static SDSStatus compare(SDSSolver *solver, int32_t n, double *room)
{
    const int32_t edge = (int32_t)(n / cbrt(6));
    double *values = room, *product = room + (int64_t)edge * edge;
    for (int32_t k = 0; k < edge * edge; k++)
        values[k] = sin(k);
    double factorization = INFINITY, dgemm = INFINITY;
    for (int turn = 0; turn < TURNS; turn++) {
        const double start = now_ms();
        const SDSStatus status = sds_refactorize(solver);
        if (status != SDS_OK)
            return status;
        const double middle = now_ms();
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, edge, edge, edge, -1, values, edge,
                    values, edge, 1, product, edge);
        factorization = fmin(factorization, middle - start);
        dgemm = fmin(dgemm, now_ms() - middle);
    }
    char kernels[32] = "";
    const double ours = pow(n, 3) / 3e6 / factorization, theirs = 2e-6 * pow(edge, 3) / dgemm;
    const SDSStatus status = sds_get_param(solver, "kernels", SDS_TEXT, kernels, sizeof kernels);
    printf("SDS (%s) %.1f GFlop/s, OpenBLAS dgemm (%s) %.1f GFlop/s: %.0f%%\n", kernels, ours,
           openblas_get_corename(), theirs, 100 * ours / theirs);
    return status;
}

static SDSStatus measure(const SDSMatrix *matrix, const char *isa, double *room)
{
    SDSSolver *solver = NULL;
    SDSStatus status = sds_create(matrix, SDS_SPD, SDS_BACKEND_CPU, NULL, &solver);
    const char *const settings[][2] = {
        {"threads", "1"}, {"reordering_alg", "natural"}, {"cpu_isa", isa}};
    for (int i = 0; i < 3 && status == SDS_OK; i++)
        status = sds_set_param(solver, settings[i][0], SDS_TEXT, settings[i][1], 0);
    if (status == SDS_OK)
        status = sds_analyze(solver);
    if (status == SDS_OK)
        status = compare(solver, (int32_t)matrix->n, room);
    sds_destroy(solver);
    return status;
}

int main(int count, char **arguments)
{
    const int64_t n = count > 1 ? strtol(arguments[1], NULL, 10) : 4000;
    if (n < 2 || n > 40000) {
        fprintf(stderr, "usage: %s [ORDER [CPU_ISA]], with an order from 2 to 40000\n",
                arguments[0]);
        return 2;
    }
    const int64_t nnz = 2 * n - 1;
    int32_t *starts = calloc(n + 1, sizeof *starts), *rows = calloc(nnz, sizeof *rows);
    double *values = calloc(nnz, sizeof *values), *room = calloc(n * n, sizeof *room);
    const char *failure = "out of memory";
    if (starts && rows && values && room) {
        fill_matrix((int32_t)n, starts, rows, values);
        const SDSMatrix matrix = {.size = sizeof matrix,
                                  .n = n,
                                  .nnz = nnz,
                                  .rows = rows,
                                  .columns = starts,
                                  .values = values,
                                  .format = SDS_CSC,
                                  .index_type = SDS_INT32,
                                  .value_type = SDS_FLOAT64};
        openblas_set_num_threads(1);
        const SDSStatus status = measure(&matrix, count > 2 ? arguments[2] : "-1", room);
        failure = status == SDS_OK ? NULL : sds_error_message();
    }
    if (failure)
        fprintf(stderr, "%s\n", failure);
    free(starts);
    free(rows);
    free(values);
    free(room);
    return failure ? 3 : 0;
}
