#include "analysis/sorted_lines.h"

#include "analysis/arrays.h"
#include "analysis/entries.h"

/* The triangle that is read starts at the diagonal of each line, or ends there. */
typedef enum { TO_DIAGONAL, FROM_DIAGONAL } Side;

typedef enum { UNSORTED, ONE_TRIANGLE, BOTH_TRIANGLES } Shape;

static SDSStatus copy_lines(const SDSMatrix *matrix, Pattern *pattern)
{
    const bool by_rows = matrix->format == SDS_CSR;
    const void *offsets = by_rows ? matrix->rows : matrix->columns;
    SDS_TRY(sds_check_offsets(matrix, (int32_t)matrix->n, offsets, by_rows ? "rows" : "columns"));
    pattern->start = POOL_ARRAY(&pattern->pool, int32_t, matrix->n + 1);
    pattern->index = POOL_ARRAY(&pattern->pool, int32_t, matrix->nnz);
    SDS_TRY(pattern->pool.status);
    for (int64_t line = 0; line <= matrix->n; line++)
        pattern->start[line] = (int32_t)(index_at(matrix, offsets, line) - matrix->base);
    return sds_copy_indices(matrix, by_rows ? matrix->columns : matrix->rows, matrix->nnz,
                            by_rows ? "columns" : "rows", pattern->index);
}

/* The indices may fail to ascend only where a line starts. */
static Shape shape_of(const Pattern *pattern, Side side)
{
    int32_t descents = 0;
    bool crosses = false;
    for (int32_t e = 1; e < pattern_entries(pattern); e++)
        descents += pattern->index[e] <= pattern->index[e - 1];
    for (int32_t line = 0; line < pattern->n; line++) {
        const int32_t first = pattern->start[line], end = pattern->start[line + 1];
        if (first == end)
            continue;
        crosses |=
            side == FROM_DIAGONAL ? pattern->index[first] < line : pattern->index[end - 1] > line;
        descents -= first > 0 && pattern->index[first] <= pattern->index[first - 1];
    }
    return descents > 0 ? UNSORTED : crosses ? BOTH_TRIANGLES : ONE_TRIANGLE;
}

static int32_t count_on_side(const Pattern *all, Side side, int32_t line)
{
    const int32_t *index = all->index + all->start[line];
    const int32_t length = all->start[line + 1] - all->start[line];
    return side == FROM_DIAGONAL ? length - count_below(index, length, line)
                                 : count_below(index, length, line + 1);
}

/* The lines are taken in turn, so the mirror images of their entries come in each other line's own
 * order, from its `cursor` on. Returns how many entries have one; a diagonal entry is its own. */
static int32_t keep_side(const Pattern *all, Side side, int32_t *cursor, Pattern *kept)
{
    const int32_t *start = all->start, *index = all->index;
    int32_t mirrored = 0;
    for (int32_t line = 0; line < all->n; line++) {
        const int32_t first = kept->start[line], end = kept->start[line + 1];
        int32_t place = side == FROM_DIAGONAL ? start[line + 1] - (end - first) : start[line];
        for (int32_t e = first; e < end; e++, place++) {
            const int32_t other = kept->index[e] = index[place], last = start[other + 1] - 1;
            kept->source[e] = kept->source_of_value[place] = place;
            int32_t mirror = cursor[other];
            while (mirror <= last && index[mirror] < line)
                mirror++;
            if (mirror <= last && index[mirror] == line) {
                kept->source_of_value[mirror++] = place;
                mirrored++;
            }
            cursor[other] = mirror;
        }
    }
    return mirrored;
}

/* Replaces the lines by their parts on one side. */
static SDSStatus select_triangle(Side side, Pool *scratch, Pattern *pattern, bool *is_symmetric)
{
    const Pattern all = *pattern;
    Pool *pool = &pattern->pool;
    int32_t *start = pattern->start = POOL_ZEROS(pool, int32_t, (int64_t)all.n + 1);
    SDS_TRY(pool->status);
    for (int32_t line = 0; line < all.n; line++)
        start[line + 1] = start[line] + count_on_side(&all, side, line);
    pattern->index = POOL_ARRAY(pool, int32_t, start[all.n]);
    pattern->source = POOL_ARRAY(pool, int32_t, start[all.n]);
    pattern->source_of_value = POOL_ARRAY(pool, int32_t, all.value_count);
    SDS_TRY(pool->status);
    int32_t *cursor = sds_pool_upload(scratch, all.start, all.n, sizeof *cursor, NULL);
    SDS_TRY(scratch->status);
    fill_indices(pattern->source_of_value, all.value_count, NO_SOURCE);
    const int32_t mirrored = keep_side(&all, side, cursor, pattern);

    int32_t diagonal = 0;
    for (int32_t line = 0; line < all.n; line++)
        diagonal += has_diagonal(pattern, line);
    *is_symmetric = mirrored == start[all.n] && mirrored - diagonal == all.value_count - mirrored;
    sds_pool_release(pool, all.index);
    sds_pool_release(pool, all.start);
    return SDS_OK;
}

SDSStatus sds_copy_sorted_lines(const SDSMatrix *matrix, Pool *scratch, Pattern *pattern,
                                bool *is_done)
{
    const Side side =
        (matrix->format == SDS_CSR) == reads_upper(matrix->view) ? FROM_DIAGONAL : TO_DIAGONAL;
    SDS_TRY(copy_lines(matrix, pattern));
    const Shape shape = shape_of(pattern, side);
    *is_done = shape == ONE_TRIANGLE && matrix->view != SDS_FULL;
    if (*is_done || shape == UNSORTED || stores_one_triangle(matrix->view))
        return SDS_OK;
    bool is_symmetric = false;
    SDS_TRY(select_triangle(side, scratch, pattern, &is_symmetric));
    *is_done = is_symmetric || matrix->view != SDS_FULL;
    return SDS_OK;
}
