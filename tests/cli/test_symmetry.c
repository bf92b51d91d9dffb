/* Mirror images that differ by rounding, and those that differ by more. */
#include <math.h>

#include "spellings.h"

FOLDER_SUITE(symmetry);

/* D A D, with only those entries that are not zero. */
static bool reads(const double a[4][4], const double d[4], SparseMatrix *matrix)
{
    FILE *file = fopen("a", "w");
    cr_assert(file);
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            if (a[i][j] != 0)
                fprintf(file, "%d %d %.17g\n", i + 1, j + 1, d[i] * a[i][j] * d[j]);
    cr_assert(fclose(file) == 0);
    FileError error;
    const bool read = read_matrix("a", matrix, &error);
    cr_assert(read || strstr(error.message, "not symmetric"), "%s", error.message);
    return read;
}

/* The last row is a constraint's, with no diagonal entry. */
Test(symmetry, rounding_is_told_from_asymmetry_in_any_units)
{
    static const int places[][2] = {{1, 0}, {0, 2}, {3, 0}, {2, 3}};
    for (int k = 0; k < 27 * COUNT_OF(places); k++) {
        const double all = ldexp(1, 60 * (k % 3 - 1)), pair = all * ldexp(1, 40 * (k / 3 % 3 - 1));
        const double d[] = {all, pair, pair, all * ldexp(1, 40 * (k / 9 % 3 - 1))};
        double a[4][4] = {{4, -1, 0, 1}, {-1, 5, 2, 3}, {0, 2, 6, 0}, {1, 3, 0, 0}};
        double *entry = &a[places[k / 27][0]][places[k / 27][1]];
        SparseMatrix matrix;
        *entry += 3e-14;
        cr_assert(reads(a, d, &matrix), "case %d", k);
        cr_assert(matrix.values[0] == 4 * all * all);
        free_matrix(&matrix);
        *entry += 1e-9;
        cr_assert_not(reads(a, d, &matrix), "case %d", k);
    }
}

Test(symmetry, rounding_may_be_all_that_is_off_the_diagonal)
{
    assert_matrix(GENERAL "2 2 3\n1 1 4\n2 1 1e-16\n2 2 9\n", 2, (double[]){4, 1e-16, 9}, 3);
    assert_matrix(SYMMETRIC "2 2 4\n1 1 4\n2 1 -1e-16\n1 2 2e-16\n2 2 9\n", 2,
                  (double[]){4, -1e-16, 9}, 3);
}

Test(symmetry, a_tiny_diagonal_entry_hides_nothing)
{
    ASSERT_REFUSALS(
        {"1 1 1e-30\n2 1 1\n1 2 1\n3 1 1\n1 3 1\n3 2 1\n2 3 2\n", "(3,2) is 1, (2,3) is 2"});
}

/* A penalty fixes its own unknown, whatever else is in its row. The other row needs its value. */
Test(symmetry, a_penalty_row_gives_way)
{
    assert_matrix(GENERAL "2 2 3\n1 1 1e30\n2 1 -1\n2 2 2\n", 2, (double[]){1e30, -1, 2}, 3);
    assert_matrix(GENERAL "2 2 3\n1 1 2\n1 2 -1\n2 2 1e30\n", 2, (double[]){2, -1, 1e30}, 3);
}
