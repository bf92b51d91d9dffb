/* A small front, right-looking. It is assembled in the worker's own triangle, which stays in the
 * first-level cache, so L and the update are each written once. Each sliver of a panel updates the
 * rest of its rows while it is still in registers. */
#include "fused/cpu/assembly.h"
#include "fused/cpu/panel.h"

enum { INTERLEAVED = 4 }; /* entries or columns in one turn of a loop */

/* The current panel of L, by row of the front. */
typedef struct {
    Vector columns[PANEL][COLUMN_STRIDE];
} Multipliers;

INLINE Vector *sliver_in(Vector *assembled, int64_t s)
{
    return assembled + assembled_origin(s, LANES);
}

INLINE real *assembled_entry(Vector *assembled, uint64_t row, int64_t column)
{
    return (real *)(sliver_in(assembled, sliver_of(row, LANES)) + column) + row % LANES;
}

INLINE void load_entries(const Factorizer *self, const Front *front)
{
    const int32_t *source = self->tree->entry_source;
    const uint16_t *place = self->arguments->cpu->tables.entry_place;
    const real *values = self->job->values;
    Vector *assembled = self->assembled;
    clear_vectors(assembled, assembled_origin(slivers_in(front->rows, LANES), LANES));
    int64_t e = front->first_entry;
    for (const int64_t end = front->end_entry; e + INTERLEAVED <= end; e += INTERLEAVED) {
        UNROLLED
        for (int i = 0; i < INTERLEAVED; i++)
            ((real *)assembled)[place[e + i]] = GATHERED(values[source[e + i]]);
    }
    for (; e < front->end_entry; e++)
        ((real *)assembled)[place[e]] = GATHERED(values[source[e]]);
    if (shifts_diagonal(self->job->perturbation))
        for (int64_t k = 0; k < front->pivots; k++)
            *assembled_entry(assembled, k, k) += pivot_shift(self, front->first_pivot + k);
}

INLINE void add_child(const Factorizer *self, int32_t f)
{
    const Contribution child = whole_contribution(self, f);
    add_columns(&child, (Range){0, INT64_MAX}, (Destination){self->assembled, LANES, LANES});
}

INLINE void update_columns(const int width, const int count, const Sliver *sliver,
                           const real *multipliers, const Vector *before, Vector *after)
{
    Vector sum[INTERLEAVED];
    UNROLLED
    for (int j = 0; j < count; j++)
        sum[j] = before[j];
    UNROLLED
    for (int k = 0; k < width; k++) {
        UNROLLED
        for (int j = 0; j < count; j++)
            sum[j] -= COUNTED(sliver->scaled[k] * multipliers[k * COLUMN_STRIDE * LANES + j]);
    }
    UNROLLED
    for (int j = 0; j < count; j++)
        after[j] = sum[j];
}

/* Subtracts the panel's product from `count` columns of a sliver. */
INLINE void update_sliver(const int width, const Sliver *sliver, const real *multipliers,
                          int64_t count, const Vector *before, Vector *after)
{
    int64_t c = 0;
    for (; width == PANEL && c + INTERLEAVED <= count; c += INTERLEAVED)
        update_columns(width, INTERLEAVED, sliver, multipliers + c, before + c, after + c);
    for (; c < count; c++)
        update_columns(width, 1, sliver, multipliers + c, before + c, after + c);
}

/* The last panel writes what is left to the update; the others work in place. */
INLINE void eliminate_panel(const int width, Factorizer *self, const Front *front, int64_t start,
                            Vector *update)
{
    Vector *panel = panel_at(self->factor, front, start, width);
    const int64_t rows = front->rows, end = start + width;
    const bool is_last = width < PANEL || end == front->pivots;
    const int64_t lookahead = self->lookahead;
    DiagonalBlock block;
    UNROLLED
    for (int j = 0; j < width; j++)
        block.rows[j] = assembled_entry(self->assembled, panel_start(start) + j, start);
    Triangle triangle;
    Multipliers multipliers;
    prefetch_to_write((Vector *)diagonal_entry(panel, width, start, 0, 0),
                      (int)packed_vectors(width, LANES), lookahead);
    factor_triangle(width, self, front, &block, panel, start, &triangle);
    int64_t s = sliver_of(end, LANES);
    for (Vector *columns = sliver_in(self->assembled, s) + start; s * LANES < rows;
         columns += ++s * LANES) {
        Sliver sliver;
        prefetch_to_write(panel + s * width, width, lookahead);
        eliminate_sliver(width, &triangle, columns, panel + s * width, &sliver,
                         &multipliers.columns[0][s]);
        const int64_t count = lesser((s + 1) * LANES, rows) - end;
        update_sliver(width, &sliver, (const real *)multipliers.columns + end, count,
                      columns + width, is_last ? update : columns + width);
        update += count;
    }
    clear_upper_lanes(width, panel, start);
}

/* Most fronts have only a first panel, whose addresses are constants. Inlined beside it, these
 * would have theirs worked out for every front. */
static __attribute__((noinline)) void eliminate_later_panels(Factorizer *self, const Front *front,
                                                             Vector *update)
{
    for (int64_t start = PANEL; start < front->pivots; start += PANEL)
        WITH_CONSTANT_WIDTH(front->pivots - start, eliminate_panel, self, front, start, update)
}

void sds_cpu_factor_small_front(Factorizer *self, int32_t f)
{
    const Front *front = &self->fronts[f];
    load_entries(self, front);
    for (int32_t c = 0; c < front->child_count; c++)
        add_child(self, front->children[c]);
    Vector *update = update_of(&self->updates, f);
    WITH_CONSTANT_WIDTH(front->pivots, eliminate_panel, self, front, 0, update)
    if (front->pivots > PANEL)
        eliminate_later_panels(self, front, update);
}
