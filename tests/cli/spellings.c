#include "spellings.h"

void assert_matrix(const char *text, int32_t n, const double *values, int32_t nnz)
{
    SparseMatrix a;
    FileError error;
    cr_assert(read_matrix(put("a", text), &a, &error), "%s: %s", text, error.message);
    cr_assert(a.n == n && a.nnz == nnz, "%s: order %d, %d entries", text, a.n, a.nnz);
    for (int32_t k = 0; k < nnz; k++)
        cr_assert(a.values[k] == values[k], "%s: value %d is %.17g", text, k, a.values[k]);
    free_matrix(&a);
}

void assert_vectors(const char *text, int32_t count, const double *values)
{
    Vectors b;
    FileError error;
    cr_assert(read_vectors(put("b", text), 3, &b, &error), "%s: %s", text, error.message);
    cr_assert(b.count == count, "%s: %d vectors", text, b.count);
    for (int32_t k = 0; k < 3 * count; k++)
        cr_assert(b.values[k] == values[k], "%s: value %d is %.17g", text, k, b.values[k]);
    free_vectors(&b);
}

void assert_vectors_refused(const char *text, const char *words)
{
    Vectors b;
    FileError error;
    cr_assert_not(read_vectors(put("b", text), 3, &b, &error), "read in spite of: %s", words);
    ASSERT_HAS(error.message, words);
}
