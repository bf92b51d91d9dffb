/* Variables as Octave saves them in text. */
#include "spellings.h"

FOLDER_SUITE(octave);

#define NAMED(type) "# name: v\n# type: " type "\n"
#define SIZED(type, rows, columns) NAMED(type) "# rows: " #rows "\n# columns: " #columns "\n"
#define SPARSE(nnz, rows, columns)                                                                 \
    NAMED("sparse matrix") "# nnz: " #nnz "\n# rows: " #rows "\n# columns: " #columns "\n"
#define MATRIX SPARSE(7, 3, 3) SAMPLE_ENTRIES "1 2 -1.5\n2 3 2\n\n\n"
#define VECTOR SIZED("matrix", 3, 1) " 7\n 0\n -2\n\n\n"
#define OTHERS NAMED("scalar") "3\n\n\n" NAMED("string") "# elements: 1\n# length: 2\nab\n\n\n"

Test(octave, matrices)
{
    ASSERT_SAMPLES("# Created by Octave 9.2.0\n" MATRIX, SPARSE(5, 3, 3) SAMPLE_ENTRIES,
                   SIZED("matrix", 3, 3) " 4 -1.5 0\n -1.5 10 2\n 0 2 25\n",
                   SIZED("global float matrix", 5, 3) SAMPLE_ENTRIES, OTHERS VECTOR MATRIX OTHERS);
    assert_matrix(SPARSE(2, 5, 5) "2 2 2\n1 1 3\n", 5, (double[]){3, 2}, 2);
    assert_matrix(SPARSE(0, 2, 2), 2, NULL, 0);
    assert_matrix(SIZED("diagonal matrix", 2, 2) "3\n2\n", 2, (double[]){3, 2}, 2);
    assert_matrix(SIZED("matrix", 3, 3) "1 1 2\n1 2 3\n2 3 4\n", 3, (double[]){1, 1, 2, 2, 3, 4},
                  6);
}

Test(octave, vectors)
{
    ASSERT_VECTORS(VECTOR, SIZED("matrix", 1, 3) " 7 0 -2\n", SPARSE(2, 3, 1) "1 1 7\n3 1 -2\n",
                   NAMED("int32 matrix") "# ndims: 2\n 3 1\n  7\n  0\n  -2\n", MATRIX OTHERS VECTOR,
                   "# name: b\r\n# type: matrix\r\n# rows: 1\r\n# columns: 3\r\n 7 0 -2\r\n");
    assert_vectors(SIZED("matrix", 3, 2) " 1 4\n 2 5\n 3 6\n", 2, (double[]){1, 2, 3, 4, 5, 6});
}

Test(octave, faults_are_named)
{
    ASSERT_REFUSALS({SPARSE(6, 3, 3) SAMPLE_ENTRIES, "declares 6 lines of 3 numbers"},
                    {SPARSE(4, 3, 3) SAMPLE_ENTRIES, "declares 4 lines of 3 numbers"},
                    {SPARSE(5, 2, 2) SAMPLE_ENTRIES, "line 9: row 3 in a matrix of 2 rows"},
                    {SPARSE(5, 3, 4) SAMPLE_ENTRIES, "no square matrix; this variable is 3 by 4"},
                    {SIZED("complex matrix", 2, 2), "\"complex matrix\" is not supported"},
                    {MATRIX MATRIX, "a second variable"});
    ASSERT_VECTOR_REFUSALS(
        {NAMED("double_range") "# base, limit, increment\n1 3 1\n", "double_range"},
        {SIZED("matrix", 2, 1) "1\n2\n", "no vector of length 3"});
}
