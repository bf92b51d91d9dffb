/* One matrix in many spellings, and files that must be refused with their cause. */
#include <uchar.h>

#include "spellings.h"

FOLDER_SUITE(formats);

#define BOTH_TRIANGLES SAMPLE_ENTRIES "1 2 -1.5\n2 3 2\n"
#define VECTOR "%%MatrixMarket vector "
#define IAJAA "3\n5\n1\n3\n5\n6\n1\n2\n2\n3\n3\n4\n-1.5\n10\n2\n25\n"
#define BOEING_START "a title\n3 1 1 1\nrsa 3 3 5 0\n"
#define BOEING BOEING_START "(4I2) (5I1) (1P,5D8.1)\n"
#define BOEING_VALUES " 4.0D+00-1.5D+00 1.0D 01 2.0D+00 2.5D+01\n"

Test(formats, every_spelling_gives_the_matrix)
{
    static const char *const spellings[] = {
        SAMPLE,
        "\xEF\xBB\xBF" SAMPLE,
        "% a licence\n\n" SAMPLE,
        "%MATRIXMARKET Matrix Coordinate Double Hermitian\r\n%\r\n\r\n 3\t3 5 \r\n" SAMPLE_ENTRIES,
        "%%MatrixMarket matrix coordinate real symmetric\r3 3 5\r1 1 4\r2 1 -1.5\r2 2 10\r3 2 2\r3 "
        "3 25",
        SYMMETRIC "3 3 5\n3 3 +25.\n% between\n1 2 -.15D1 % after\n\n3 2 02\n2 2 1e+001\n1 1 4",
        SYMMETRIC "3 3 7\n1 1 1\n2 1 -2\n2 2 10\n3 2 2\n3 3 25\n1 1 3\n2 1 0.5\n",
        SYMMETRIC "3 3 7\n" BOTH_TRIANGLES,
        GENERAL "3 3 7\n" BOTH_TRIANGLES,
        GENERAL "3 3 7\n" SAMPLE_ENTRIES "1 2 -1.5000000000000002\n2 3 2\n",
        ARRAY "3 3\n4\n-1.5\n0\n-1.5\n10\n2\n0\n2\n25\n",
        "%%MatrixMarket matrix array real symmetric\n3 3\n4\n-1.5\n0\n10\n2\n25\n",
        SAMPLE_ENTRIES,
        "# saved\n" BOTH_TRIANGLES "3.0e+00 3.0e+00 0\n",
        "3 3 0\n" SAMPLE_ENTRIES,
        "1,1,4\n2, 1, -1.5\n2,2,10\n,,\n3,2,2\n3,3,25\n",
        "\"1\",\"1\",\"4\",\n2,1,-1.5,\n2,2,10,\n3,2,2,\n3,3,25,\n",
        "1;1;4\n1;2;-1.5\n2;2;10\n2;3;2\n3;3;25\n",
        BOEING " 1 3 5 6\n12233\n" BOEING_VALUES,
        "a title\n4 1 1 1 1\nRSA 3 3 5 0\n(4I2) (5I1) (5D8.1) (3F4.1)\nF 1\n 1 3 5 "
        "6\n12233\n" BOEING_VALUES " 1.0 2.0 3.0\n",
        BOEING_START "(3I9) (9I9) (3E25.16)\n1 3 5\n6\n1 2 2 3 3\n4. -1.5 10.\n2. 25.\n",
    };
    for (int k = 0; k < COUNT_OF(spellings); k++)
        assert_sample(put("a", spellings[k]), spellings[k]);
}

Test(formats, utf16)
{
    static const char text[] = SAMPLE;
    for (int big = 0; big < 2; big++) {
        unsigned char wide[2 * sizeof text] = {0xFF - big, 0xFE + big};
        for (size_t k = 0; text[k]; k++)
            wide[2 + 2 * k + (size_t)big] = (unsigned char)text[k];
        assert_sample(put_bytes("a", wide, sizeof wide), "UTF-16");
    }
}

/* Surrogate pairs at odd and then at even places, so that one lies across a block's end. */
Test(formats, utf16_beyond_ascii)
{
    enum { PAIRS = 40000 };
    static const char16_t sample[] = u"\n" SAMPLE, smile[] = u"\U0001F600";
    char16_t *wide = TEST_ARRAY(char16_t, 3 + 2 * PAIRS + COUNT_OF(sample));
    for (int signs = 1; signs <= 2; signs++) {
        char16_t *end = mempcpy(wide, u"\uFEFF%%", (1 + signs) * sizeof *wide);
        for (int k = 0; k < PAIRS; k++)
            end = mempcpy(end, smile, 2 * sizeof *wide);
        end = mempcpy(end, sample, sizeof sample - sizeof *sample);
        const size_t size = (size_t)(end - wide) * sizeof *wide;
        assert_sample(put_bytes("a", wide, size), "UTF-16");
        wide[1 + signs] = u'x';
        assert_refused(put_bytes("a", wide, size), "starts as UTF-16");
    }
}

Test(formats, a_line_longer_than_the_buffer)
{
    enum { LENGTH = 1 << 20 };
    char *text = TEST_ARRAY(char, LENGTH + sizeof SAMPLE + 1);
    memset(text, '%', LENGTH);
    memcpy(text + LENGTH, "\n" SAMPLE, sizeof SAMPLE + 1);
    assert_sample(put("a", text), "a long comment");
}

Test(formats, faults_are_named)
{
    static const char *const cases[][2] = {
        {"", "is empty"},
        {"% only\n\n", "is empty"},
        {"<html>", "looks like HTML"},
        {"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"},
        {"row col value\n", "line 1: expected a Matrix Market banner or numbers"},
        {"%%MatrixMarket matrix coordinate complex symmetric\n", "line 1: complex"},
        {"%%MatrixMarket matrix coordinate pattern symmetric\n", "has no values"},
        {"%%MatrixMarket matrix coordinate real skew-symmetric\n", "skew-symmetric"},
        {"%%MatrixMarket matrix sparse real general\n", "\"sparse\""},
        {SYMMETRIC, "ends before the line of sizes"},
        {SYMMETRIC "1 1 4.0\n", "line 2: expected the rows, the columns and the entry count"},
        {SYMMETRIC "3 2 1\n", "3 by 2 is not square"},
        {SYMMETRIC "99999999999999999999999 3 1\n", "line 2: the declared order is too large"},
        {SYMMETRIC "2000000000 2000000000 1\n1 1 1\n", "most rows are empty"},
        {SYMMETRIC "3 3 2000000000\n1 1 1\n", "line 2: far more entries"},
        {SYMMETRIC "3 3 6\n" SAMPLE_ENTRIES, "ends after 5 of 6 entries"},
        {SYMMETRIC "3 3 4\n" SAMPLE_ENTRIES, "line 7: more entries than the 4 declared"},
        {SYMMETRIC "3 3 1\n4 1 1\n", "line 3: row 4 in a matrix of 3 rows"},
        {SYMMETRIC "3 3 1\n1 0 1\n", "column index 0; indices start at 1"},
        {SYMMETRIC "3 3 1\n-1 1 1\n", "negative index"},
        {SYMMETRIC "3 3 1\n1.5 1 1\n", "not a whole number"},
        {SYMMETRIC "3 3 1\n1 1\n", "the value is missing"},
        {SYMMETRIC "3 3 1\n1 1 1 2\n", "one field too many"},
        {SYMMETRIC "3 3 1\n1 1 1,5\n", "decimal comma in 1,5"},
        {SYMMETRIC "3 3 1\n1 1 -nan\n", "is NaN"},
        {SYMMETRIC "3 3 1\n1 1 1.#INF\n", "is infinite"},
        {SYMMETRIC "3 3 1\n1 1 1e999\n", "does not fit a double"},
        {SYMMETRIC "3 3 1\n1 1 ****\n", "not a number"},
        {SYMMETRIC "3 3 1\n1 1 1.5x\n", "not a number"},
        {SYMMETRIC "3 3 2\n1 1 1e308\n1 1 1e308\n", "(1,1) does not fit a double"},
        {SYMMETRIC "3 3 2\n2 1 4\n1 2 5\n", "they differ: (2,1) is 4, (1,2) is 5"},
        {GENERAL "3 3 5\n" SAMPLE_ENTRIES, "only the lower triangle"},
        {GENERAL "3 3 6\n" SAMPLE_ENTRIES "1 2 -1.5\n", "not symmetric: (3,2) is 2, (2,3) is 0"},
        {GENERAL "2 2 2\n2 1 1\n1 2 1.00000000001\n", "(1,2) is 1.00000000001"},
        {"%%MatrixMarket\xC2\xA0matrix\n", "a plain blank"},
        {"1 2 3 4\n", "more fields than row, column, value"},
        {"a title\n3 1 1 1\nrse 3 3 5 0\n", "unassembled"},
        {BOEING_START, "ends inside its header"},
        {BOEING_START "(4X2)\n", "line 4: expected a Fortran format"},
        {BOEING " 1 5 3 6\n", "line 5: bad column pointer \"3\""},
        {BOEING " 1 3 5 6\n12234\n", "line 6: row 4 in a matrix of 3 rows"},
        {BOEING " 1 3 5 6\n122333\n", "more row indices than"},
        {BOEING " 1 3 5 6\n12233\n", "ends with 5 values missing"},
        {BOEING " 1 3 5 6\n12233\n40 1 1 1 1\n", "40 is ambiguous"},
    };
    for (int k = 0; k < COUNT_OF(cases); k++)
        assert_refused(put("a.mtx", cases[k][0]), cases[k][1]);
    assert_refused(put_bytes("a.mtx", SAMPLE "\0\0", sizeof SAMPLE + 1), "binary data");
    assert_refused("absent.mtx", "No such file");
    assert_refused(".", "Is a directory");
}

Test(formats, a_pattern_needs_no_values)
{
    static const char *const spellings[] = {
        "%%MatrixMarket matrix coordinate pattern symmetric\n2 2 2\n1 1\n2 1\n",
        "a title\n2 1 1 0\npsa 2 2 2 0\n(3I2) (2I2)\n 1 3 3\n 1 2\n"};
    for (int k = 0; k < COUNT_OF(spellings); k++) {
        SparseMatrix matrix;
        FileError error;
        cr_assert(read_pattern(put("a", spellings[k]), &matrix, &error), "%s", error.message);
        cr_assert(matrix.n == 2 && matrix.nnz == 2 && matrix.rows[1] == 1);
        free_matrix(&matrix);
    }
}

Test(formats, vectors)
{
    ASSERT_VECTORS(ARRAY "3 1\n7\n0\n-2\n", ARRAY "1 3\n7\n0\n-2\n", ARRAY "3\n7\n0\n-2\n",
                   GENERAL "3 1 2\n3 1 -2\n1 1 7\n", "7\n0\n-2", "# b\n7 0 -2\n",
                   VECTOR "array real general\n3\n7\n0\n-2\n",
                   VECTOR "array integer\n3 1\n7\n0\n-2\n",
                   VECTOR "coordinate real general\n3 2\n3 -2\n1 7\n",
                   VECTOR "coordinate real general\n3\n1 7\n2 0\n3 -2\n",
                   VECTOR "coordinate real general\n3 1 2\n3 1 -2\n1 1 7\n");
}

Test(formats, faults_of_vectors_are_named)
{
    ASSERT_VECTOR_REFUSALS(
        {ARRAY "2 1\n1\n2\n", "2 rows, and the matrix has 3"}, {ARRAY "3 0\n", "no columns"},
        {GENERAL "3 2000000000 0\n", "most are empty"}, {SAMPLE, "stored as general"},
        {"1,5\n2,5\n3,5\n", "line 1: a decimal comma"},
        {"1 7\n2 0\n3 -2\n", "the rows' numbers or a vector"});
}

Test(formats, iajaa)
{
    ASSERT_SAMPLES(IAJAA, IAJAA "7\n0\n-2\n");
    ASSERT_VECTORS(IAJAA "  7.0e+00\n  0.0e+00\n -2.0e+00\n");
    ASSERT_VECTOR_REFUSALS({IAJAA, "no right-hand side"});
    ASSERT_REFUSALS({IAJAA "7\n", "does not hold the 16 numbers"},
                    {"1\n1\n1\n3\n1\n4\n", "line 4: bad row pointer 3"},
                    {"1\n1\n1\n2\n2\n4\n", "line 5: column 2 in a matrix of 1"});
}

/* The fault on the last line shows if the file is read on. */
Test(formats, too_many_entries_are_refused_where_they_are_declared)
{
    ASSERT_REFUSALS(
        {SYMMETRIC "3 3 3000000000\n1 1 1\n1 x\n", "line 2: too many entries"},
        {ARRAY "60000 60000\n1\n1 x\n", "line 2: too many entries"},
        {"a title\n3 1 1 1\nrsa 3 3 3000000000 0\n1 x\n", "line 3: too many entries"},
        {"3 3000000000\n" SAMPLE_ENTRIES "1 x\n", "line 1: too many entries"},
        {"3\n3000000000\n1\n2\n1 x\n", "line 2: too many entries"},
        {"# name: a\n# type: sparse matrix\n# nnz: 3000000000\n1 x\n", "line 3: too many entries"},
        {"# name: a\n# type: matrix\n# rows: 60000\n# columns: 60000\n1 x\n", "line 4: too many"});
}

Test(formats, foreign_formats_are_named)
{
    assert_refused(put_bytes("a", "\0\x12\x7B\x50\0\0\0\3", 8), "PETSc binary matrix");
    assert_refused(put_bytes("a", "\0\0\0\0\0\x12\x7B\x4E", 8), "PETSc binary vector");
    assert_refused(put_bytes("a", "\x93NUMPY\1\0", 8), "NumPy");
    ASSERT_REFUSALS({"1,1, 1,1,  2.0e+09\n1,2, 1,1, -5.0e+08\n", "Abaqus"},
                    {"**\n*MATRIX,TYPE=STIFFNESS\n2.0e9,\n", "Abaqus"},
                    {VECTOR "array real general\n1\n1\n", "the banner says vector"});
}
