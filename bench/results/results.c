/* Usage: bench-results MATRIX...
 *
 * Times the Schur complement and the selected inversion of positive definite matrices on the CPU,
 * as multiples of a refactorization. The contestants take turns, and each figure is a median. */
#include <sds/sds.h>
#include <stdlib.h>

#include "base/clock.h"
#include "files/files.h"

enum { ROUNDS = 21, SCHUR_ROWS = 500 };

typedef enum { WHOLE, DIAGONAL, ENTRIES, ROWS_LAST, SCHUR, CONTESTANTS } Contestant;

static void require(bool succeeded, const char *message)
{
    if (!succeeded) {
        fprintf(stderr, "bench-results: %s\n", message);
        exit(EXIT_FAILURE);
    }
}

static void check(SDSStatus status)
{
    require(status == SDS_OK, sds_error_message());
}

static SDSSolver *analyze(const SparseMatrix *a, const char *setting, const int32_t *rows,
                          int32_t count)
{
    const SDSMatrix matrix = {.size = sizeof matrix,
                              .n = a->n,
                              .nnz = a->nnz,
                              .rows = a->rows,
                              .columns = a->starts,
                              .values = a->values,
                              .format = SDS_CSC,
                              .view = SDS_LOWER,
                              .index_type = SDS_INT32,
                              .value_type = SDS_FLOAT64};
    SDSSolver *solver = NULL;
    check(sds_create(&matrix, SDS_SPD, SDS_BACKEND_CPU, NULL, &solver));
    check(sds_set_param(solver, setting, SDS_INT32, rows, count));
    check(sds_analyze(solver));
    return solver;
}

static double time_one(Contestant contestant, SDSSolver *solver, double *diagonal, double *output)
{
    check(sds_refactorize(solver)); /* so that each meets the same caches */
    const double start = now_ms();
    check(contestant == DIAGONAL || contestant == ENTRIES
              ? sds_get_inverse(solver, diagonal, contestant == ENTRIES ? output : NULL)
              : sds_refactorize(solver));
    if (contestant == SCHUR)
        check(sds_get_schur(solver, output, 0));
    return now_ms() - start;
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The Schur rows are spread evenly over the matrix. */
static void measure(const char *path, const SparseMatrix *a)
{
    const int32_t count = a->n < SCHUR_ROWS ? a->n : SCHUR_ROWS;
    int32_t *rows = calloc((size_t)a->n + 1, sizeof *rows);
    double *diagonal = calloc((size_t)a->n + a->nnz + (size_t)count * count + 1, sizeof *diagonal);
    require(rows && diagonal, "out of memory");
    for (int32_t k = 0; k < count; k++)
        rows[k] = (int32_t)((int64_t)k * a->n / count);
    SDSSolver *whole = analyze(a, "user_perm", NULL, 0),
              *partial = analyze(a, "schur_rows", rows, count);
    check(sds_get_param(partial, "perm", SDS_INT32, rows, a->n));
    SDSSolver *solvers[CONTESTANTS] = {whole, whole, whole, analyze(a, "user_perm", rows, a->n),
                                       partial};

    double times[CONTESTANTS][ROUNDS], ms[CONTESTANTS];
    for (int round = 0; round < ROUNDS; round++)
        for (Contestant c = 0; c < CONTESTANTS; c++)
            times[c][round] = time_one(c, solvers[c], diagonal, diagonal + a->n);
    for (Contestant c = 0; c < CONTESTANTS; c++) {
        qsort(times[c], ROUNDS, sizeof **times, compare);
        ms[c] = times[c][ROUNDS / 2];
    }
    printf("| %s | %.3g | %.1f | %.1f | %.3g | %.2f |\n", path, ms[WHOLE], ms[DIAGONAL] / ms[WHOLE],
           ms[ENTRIES] / ms[WHOLE], ms[ROWS_LAST], ms[SCHUR] / ms[ROWS_LAST]);
    for (Contestant c = ENTRIES; c < CONTESTANTS; c++)
        sds_destroy(solvers[c]);
    free(rows);
    free(diagonal);
}

int main(int argc, char **argv)
{
    require(argc > 1, "name some matrix files");
    puts("| Matrix | Refactorization, ms | Inverse's diagonal | With A's pattern | With the Schur "
         "rows last, ms | Schur complement |\n"
         "|---|--:|--:|--:|--:|--:|");
    for (int k = 1; k < argc; k++) {
        SparseMatrix matrix;
        FileError error;
        require(read_matrix(argv[k], &matrix, &error), error.message);
        measure(argv[k], &matrix);
        free_matrix(&matrix);
    }
    return EXIT_SUCCESS;
}
