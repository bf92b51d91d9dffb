/* Every spelling of a matrix gives one pattern, and every mistake a message that names it. */
#include "analysis/pattern_building.h"
#include "analyze.h"

#define INDICES(...) ((const int32_t[]){__VA_ARGS__})

enum { MOST_N = 12, MOST_ENTRIES = 80 };

/* The entries in the order of the value array. */
typedef struct {
    int32_t n, count;
    int32_t row[MOST_ENTRIES], column[MOST_ENTRIES];
} Stored;

static void store(Stored *stored, int32_t row, int32_t column)
{
    stored->row[stored->count] = row;
    stored->column[stored->count++] = column;
}

static Stored random_entries(SDSView view, Random *random)
{
    Stored stored = {.n = 1 + random_below(random, MOST_N)};
    for (int32_t left = random_below(random, MOST_ENTRIES / 3); left > 0; left--) {
        const int32_t row = random_below(random, stored.n), column = random_below(random, row + 1);
        if (view != SDS_UPPER)
            store(&stored, row, column);
        if (view == SDS_UPPER || (view == SDS_FULL && row != column))
            store(&stored, column, row);
        if (view == SDS_FULL && random_below(random, 4) == 0)
            store(&stored, column, row); /* the triangles may differ in their duplicates */
    }
    return stored;
}

/* Each position once, by rows and then by columns. */
static Stored sorted(const Stored *stored)
{
    bool has[MOST_N][MOST_N] = {0};
    for (int32_t k = 0; k < stored->count; k++)
        has[stored->row[k]][stored->column[k]] = true;
    Stored result = {.n = stored->n};
    for (int32_t i = 0; i < stored->n; i++)
        for (int32_t j = 0; j < stored->n; j++)
            if (has[i][j])
                store(&result, i, j);
    return result;
}

/* Groups the entries by `major`, in their order, and gives the groups' offsets. */
static void compress(int32_t n, int32_t count, int32_t *major, int32_t *minor, int32_t *offsets)
{
    int32_t old_major[MOST_ENTRIES], old_minor[MOST_ENTRIES];
    memcpy(old_major, major, sizeof old_major);
    memcpy(old_minor, minor, sizeof old_minor);
    offsets[0] = 0;
    for (int32_t i = 0, next = 0; i < n; offsets[++i] = next) {
        for (int32_t k = 0; k < count; k++) {
            if (old_major[k] != i)
                continue;
            major[next] = i;
            minor[next++] = old_minor[k];
        }
    }
}

static const void *spell(const SDSMatrix *matrix, const int32_t *indices, int64_t count)
{
    int32_t *narrow = TEST_ARRAY(int32_t, count);
    int64_t *wide = TEST_ARRAY(int64_t, count);
    for (int64_t k = 0; k < count; k++)
        wide[k] = narrow[k] = indices[k] + matrix->base;
    return matrix->index_type == SDS_INT64 ? (void *)wide : narrow;
}

static void spell_entries(Stored *stored, SDSMatrix *matrix)
{
    int32_t offsets[MOST_N + 1];
    matrix->n = stored->n;
    matrix->nnz = stored->count;
    if (matrix->format == SDS_CSR)
        compress(stored->n, stored->count, stored->row, stored->column, offsets);
    if (matrix->format == SDS_CSC)
        compress(stored->n, stored->count, stored->column, stored->row, offsets);
    matrix->rows = matrix->format == SDS_CSR ? spell(matrix, offsets, stored->n + 1)
                                             : spell(matrix, stored->row, stored->count);
    matrix->columns = matrix->format == SDS_CSC ? spell(matrix, offsets, stored->n + 1)
                                                : spell(matrix, stored->column, stored->count);
}

/* The places whose values add up to the entry (i, j), ascending. */
static int32_t find_places(const Stored *stored, SDSView view, int32_t i, int32_t j,
                           int32_t *places)
{
    const bool as_given = view == SDS_UPPER ? i <= j : i >= j;
    int32_t count = 0;
    for (int32_t k = 0; k < stored->count; k++)
        if (stored->row[k] == (as_given ? i : j) && stored->column[k] == (as_given ? j : i))
            places[count++] = k;
    return count;
}

static bool lists_duplicate(const Pattern *pattern, const int32_t *places, int32_t count)
{
    const int32_t *start = pattern->duplicate_start;
    for (int32_t d = 0; d < pattern->duplicate_count; d++)
        if (start[d + 1] - start[d] == count &&
            same_indices(pattern->duplicate_source + start[d], places, count))
            return true;
    return false;
}

static bool matches(const Pattern *pattern, const FullRows *rows, const Stored *stored,
                    SDSView view)
{
    int32_t places[MOST_ENTRIES], duplicates = 0;
    int64_t slot = 0;
    for (int32_t i = 0; i < stored->n; i++) {
        for (int32_t j = 0; j < stored->n; j++) {
            const int32_t count = find_places(stored, view, i, j, places);
            if (count == 0)
                continue;
            if (rows->column[slot] != j || rows->source[slot] != places[0] ||
                (count > 1 && !lists_duplicate(pattern, places, count)))
                return false;
            duplicates += count > 1 && i >= j;
            slot++;
        }
        if (rows->start[i + 1] != slot)
            return false;
    }
    return pattern->duplicate_count == duplicates && pattern->value_count == stored->count;
}

Test(pattern, is_the_same_in_every_spelling)
{
    Random random = {1};
    const Crew crew = crew_of(3);
    for (int32_t trial = 0; trial < 36 * 40; trial++) {
        SDSMatrix matrix = {.format = trial % 3,
                            .view = trial / 3 % 3,
                            .base = trial / 9 % 2,
                            .index_type = trial / 18 % 2 ? SDS_INT64 : SDS_INT32};
        Stored stored = random_entries(matrix.view, &random);
        if (trial / 36 % 2)
            stored = sorted(&stored);
        spell_entries(&stored, &matrix);
        Pattern pattern;
        ASSERT_OK(sds_pattern_build(&matrix, &pattern));
        FullRows rows;
        ASSERT_OK(sds_full_rows(&crew, &pattern, &pattern.pool, &rows));
        cr_assert(matches(&pattern, &rows, &stored, matrix.view), "trial %d", trial);
        sds_pool_free(&pattern.pool);
    }
    sds_team_destroy(crew.team);
}

/* A sorted matrix with both triangles, which need not be each other's mirror images. */
static Stored random_square(Random *random)
{
    Stored stored = random_entries(SDS_FULL, random);
    stored.count -= (int32_t)lesser(stored.count, random_below(random, 4));
    return sorted(&stored);
}

static int32_t place_of(const Stored *stored, int32_t row, int32_t column)
{
    for (int32_t k = 0; k < stored->count; k++)
        if (stored->row[k] == row && stored->column[k] == column)
            return k;
    return NO_SOURCE;
}

Test(pattern, traces_each_value_to_the_triangle_that_is_read)
{
    const SDSView views[] = {SDS_FULL, SDS_LOWER_PART, SDS_UPPER_PART};
    Random random = {2};
    const Crew crew = crew_of(1);
    for (int32_t trial = 0; trial < 9 * 200; trial++) {
        SDSMatrix matrix = {
            .format = trial % 3, .view = views[trial / 3 % 3], .index_type = SDS_INT32};
        const bool upper = matrix.view == SDS_UPPER_PART;
        Stored stored = random_square(&random);
        spell_entries(&stored, &matrix);
        bool is_symmetric = true;
        for (int32_t k = 0; k < stored.count; k++)
            is_symmetric &= place_of(&stored, stored.column[k], stored.row[k]) != NO_SOURCE;
        Pattern pattern;
        if (matrix.view == SDS_FULL && !is_symmetric) {
            ASSERT_FAILS(sds_pattern_build(&matrix, &pattern), SDS_ERROR_ARGUMENT, "not symmetric");
            continue;
        }
        ASSERT_OK(sds_pattern_build(&matrix, &pattern));
        FullRows rows;
        ASSERT_OK(sds_full_rows(&crew, &pattern, &pattern.pool, &rows));
        cr_assert(matches(&pattern, &rows, &stored, upper ? SDS_UPPER : SDS_LOWER), "%d", trial);
        for (int32_t k = 0; k < stored.count; k++) {
            const int32_t row = stored.row[k], column = stored.column[k];
            const bool is_read = upper ? row <= column : row >= column;
            cr_assert_eq(pattern.source_of_value ? pattern.source_of_value[k] : k,
                         is_read ? k : place_of(&stored, column, row), "trial %d", trial);
        }
        sds_pool_free(&pattern.pool);
    }
    sds_team_destroy(crew.team);
}

/* A matrix of order 3 with 3 entries, which must be refused. */
static void assert_refused(SDSMatrix matrix, const void *rows, const void *columns,
                           const char *words)
{
    matrix.n = matrix.nnz = 3;
    matrix.rows = rows;
    matrix.columns = columns;
    matrix.index_type = matrix.index_type ? matrix.index_type : SDS_INT32;
    Pattern pattern;
    ASSERT_FAILS(sds_pattern_build(&matrix, &pattern), SDS_ERROR_ARGUMENT, words);
    cr_assert(pattern.n == 0 && pattern.pool.bytes == 0);
}

Test(pattern, names_a_bad_offset)
{
    const SDSMatrix csr = {.format = SDS_CSR}, csc = {.format = SDS_CSC, .base = 1};
    const int32_t *indices = INDICES(1, 1, 1);
    assert_refused(csr, INDICES(1, 2, 3, 4), indices, "rows[0], is 1, but the base is 0");
    assert_refused(csr, INDICES(0, 9, 1, 3), indices, "rows[2] is 1, after 9");
    assert_refused(csc, indices, INDICES(1, 2, 3, 3),
                   "columns[3], is 3, but nnz plus the base is 4");
}

Test(pattern, names_a_bad_index)
{
    const SDSMatrix narrow = {.format = SDS_TRIPLETS, .base = 1};
    assert_refused(narrow, INDICES(1, 4, 3), INDICES(1, 1, 1),
                   "rows[1] is 4, outside the range 1 to 3");
    assert_refused(narrow, INDICES(1, 2, 3), INDICES(1, 1, 0), "columns[2] is 0");
    const SDSMatrix wide = {.format = SDS_TRIPLETS, .index_type = SDS_INT64};
    const int64_t zeros[3] = {0}, wraps[3] = {0, (1LL << 32) + 1, 2};
    assert_refused(wide, wraps, zeros, "rows[1] is 4294967297");
    const int64_t least[3] = {0, 1, INT64_MIN}, most[3] = {INT64_MAX, 1, 2};
    assert_refused(wide, least, zeros, "rows[2] is -9223372036854775808");
    assert_refused(wide, most, zeros, "rows[0] is 9223372036854775807");
}

Test(pattern, suggests_the_view_that_fits)
{
    const SDSMatrix lower = {.format = SDS_TRIPLETS, .view = SDS_LOWER};
    const SDSMatrix upper = {.format = SDS_TRIPLETS, .view = SDS_UPPER};
    const SDSMatrix full = {.format = SDS_TRIPLETS, .view = SDS_FULL};
    const int32_t *zeros = INDICES(0, 0, 0), *rising = INDICES(0, 1, 2);
    assert_refused(lower, zeros, rising, "entry 1, at row 0 and column 1, is above the diagonal");
    assert_refused(lower, zeros, rising, "use SDS_UPPER");
    assert_refused(upper, rising, zeros, "use SDS_LOWER");
    assert_refused(lower, rising, INDICES(2, 1, 0), "use SDS_FULL");
    assert_refused(full, rising, zeros, "use SDS_LOWER");
    assert_refused(full, zeros, rising, "use SDS_UPPER");
}

Test(pattern, names_the_entry_that_has_no_mirror_image)
{
    const SDSMatrix full = {.format = SDS_TRIPLETS, .view = SDS_FULL, .base = 1};
    const int32_t *one = INDICES(1, 2, 2), *other = INDICES(2, 1, 3);
    assert_refused(full, one, other, "entry 2 is at row 2 and column 3, and none is at row 3");
    assert_refused(full, other, one, "entry 2 is at row 3 and column 2, and none is at row 2");
}
