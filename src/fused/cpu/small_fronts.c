/* A small front, right-looking: each sliver of a panel updates the rest of its rows while it is
 * still in registers. Nothing is packed, and the update is never cleared. */
#include "fused/cpu/assembly.h"
#include "fused/cpu/panel.h"

enum { INTERLEAVED = 4 }; /* columns whose chains of long sums overlap */

/* The current panel's columns of L D, by row of the front. */
typedef struct {
    Vector columns[PANEL][MOST_SMALL_ROWS / LANES + 1]; /* an odd stride spreads them in cache */
} ScaledPanel;

INLINE void update_columns(const int width, const int count, bool overwrite, const Sliver *sliver,
                           const ScaledPanel *scaled, int64_t column, Vector *target)
{
    Vector sum[INTERLEAVED];
    UNROLLED
    for (int j = 0; j < count; j++)
        sum[j] = overwrite ? (Vector){0} : target[j];
    UNROLLED
    for (int k = 0; k < width; k++) {
        UNROLLED
        for (int j = 0; j < count; j++)
            sum[j] -= COUNTED(sliver->l[k] * ((const real *)scaled->columns[k])[column + j]);
    }
    UNROLLED
    for (int j = 0; j < count; j++)
        target[j] = sum[j];
}

/* Subtracts the panel's product from a sliver's `columns`, the first of which is target[0]. */
INLINE void update_sliver(const int width, bool overwrite, const Sliver *sliver,
                          const ScaledPanel *scaled, Range columns, Vector *target)
{
    int64_t c = columns.begin;
    for (; width == PANEL && c + INTERLEAVED <= columns.end;
         c += INTERLEAVED, target += INTERLEAVED)
        update_columns(width, INTERLEAVED, overwrite, sliver, scaled, c, target);
    for (; c < columns.end; c++, target++)
        update_columns(width, 1, overwrite, sliver, scaled, c, target);
}

INLINE void eliminate_panel(const int width, Factorizer *self, const Front *front, int64_t start,
                            ScaledPanel *scaled, Vector *update)
{
    const int64_t pivots = front->pivots, rows = front->rows;
    Vector *panel = panel_at(self->factor, front, start);
    const int64_t lookahead = 2 * (int64_t)self->tuning->cpu_prefetch_bytes;
    Triangle triangle;
    factor_triangle(width, self, front, panel, start, &triangle);
    for (int64_t s = sliver_of(start, LANES); s * LANES < rows; s++) {
        Sliver sliver;
        prefetch_ahead(panel + s * width, width, lookahead);
        eliminate_sliver(width, &triangle, panel, start, s, &sliver);
        UNROLLED
        for (int k = 0; k < width; k++)
            scaled->columns[k][s] = sliver.scaled[k];

        const int64_t end = lesser((s + 1) * LANES, rows), pivots_end = lesser(end, pivots);
        for (int64_t later = start + PANEL; width == PANEL && later < pivots_end; later += PANEL)
            update_sliver(width, false, &sliver, scaled,
                          (Range){later, lesser(later + PANEL, pivots_end)},
                          panel_at(self->factor, front, later) + s * panel_width(pivots, later));
        update_sliver(width, start == 0, &sliver, scaled, (Range){pivots, end}, update);
        update += greater(end - pivots, 0);
    }
}

void sds_cpu_factor_small_front(Factorizer *self, int32_t f)
{
    const Front *front = &self->fronts[f];
    Vector *update = update_of(&self->updates, f);
    for (int32_t c = 0; c < front->child_count; c++) {
        const Contribution child = whole_contribution(self, front->children[c]);
        if (front->pivots <= PANEL)
            add_to_panel(&child, (Range){0, child.front->parent_pivots},
                         self->factor + front->factor, 0, front->pivots);
        else
            add_to_panels(self, front, child);
    }
    ScaledPanel scaled;
    for (int64_t start = 0; start < front->pivots; start += PANEL)
        WITH_CONSTANT_WIDTH(front->pivots - start, eliminate_panel, self, front, start, &scaled,
                            update)
    for (int32_t c = 0; c < front->child_count; c++)
        add_to_update(front, update, whole_contribution(self, front->children[c]));
}
