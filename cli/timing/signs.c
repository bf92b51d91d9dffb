#include "timing/signs.h"

/* A zero diagonal further than this from any known row is taken for primal. */
enum { SPREADING_ROUNDS = 4 };

static double diagonal(const SparseMatrix *a, int32_t j)
{
    const int32_t first = a->starts[j];
    return first < a->starts[j + 1] && a->rows[first] == j ? a->values[first] : 0;
}

static bool has_entry_below(const SparseMatrix *a, int32_t j)
{
    return a->starts[j] < a->starts[j + 1] && a->rows[a->starts[j + 1] - 1] > j;
}

/* Gives the other sign to each unknown neighbour of a row of sign `known`. */
static void oppose(const SparseMatrix *a, int32_t known, int32_t *signs)
{
    for (int32_t j = 0; j < a->n; j++)
        for (int32_t k = a->starts[j]; k < a->starts[j + 1]; k++) {
            const int32_t i = a->rows[k];
            if (signs[i] == known && signs[j] == 0)
                signs[j] = -known;
            if (signs[j] == known && signs[i] == 0)
                signs[i] = -known;
        }
}

void infer_signs(const SparseMatrix *matrix, int32_t *signs)
{
    for (int32_t j = 0; j < matrix->n; j++)
        signs[j] = (diagonal(matrix, j) > 0) - (diagonal(matrix, j) < 0);

    /* The duals mostly come last, and touch none of their own kind. */
    for (int32_t j = matrix->n - 1; j >= 0 && signs[j] <= 0 && !has_entry_below(matrix, j); j--)
        signs[j] = -1;
    for (int round = 0; round < SPREADING_ROUNDS; round++) {
        oppose(matrix, -1, signs);
        oppose(matrix, +1, signs);
    }
    for (int32_t j = 0; j < matrix->n; j++)
        if (signs[j] == 0)
            signs[j] = 1;
}
