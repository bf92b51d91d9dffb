/* The rows of a front's Z that a task has in hand, and how they come and go. */
#pragma once

#include <string.h>

#include "analysis/arrays.h"
#include "fused/cpu/front.h"
#include "inverse/cpu/kernel.h"

/* A Pick undoes a Spread: it moves chosen lanes of one vector to consecutive lanes of another. */
typedef struct {
    Mask source, filled;
    int32_t count;
} Pick;

/* Takes as many of `lanes` as fit from lane `first` on, and clears their bits. */
INLINE Pick make_pick(uint32_t *lanes, int32_t first)
{
    MaskLane source[LANES] = {0};
    Pick pick = {0};
    for (; *lanes != 0 && first + pick.count < LANES; *lanes &= *lanes - 1)
        source[first + pick.count++] = __builtin_ctz(*lanes);
    memcpy(&pick.source, source, sizeof source);
    pick.filled = (Mask)(lane_numbers() >= (real)first);
    return pick;
}

/* It keeps the earlier lanes of `to`. */
INLINE Vector pick_rows(const Pick *pick, Vector to, Vector from)
{
    const Mask moved = (Mask)shuffle(from, from, pick->source);
    return (Vector)((moved & pick->filled) | ((Mask)to & ~pick->filled));
}

/* One worker's memory. */
typedef struct {
    const InverseArguments *arguments;
    const CpuInversion *inversion;
    const FrontTree *tree;
    const Front *fronts;
    Vector *stack;
    int32_t *positions;
    const real **panel_rows;
    bool interleaved;
    Worker *worker;
} Inverter;

/* Each sliver has a vector for every column of the front, on both sides of the diagonal. Its lanes
 * may hold anything until their entries are known. */
typedef struct {
    int32_t index;
    const Front *front;
    Range range;
    Vector *origin; /* where sliver 0 would be */
} RowsInHand;

INLINE Vector *sliver_at(const RowsInHand *rows, int64_t s)
{
    return rows->origin + s * rows->front->rows;
}

/* Column k is at [k * LANES]. */
INLINE real *row_in_hand(const RowsInHand *rows, uint64_t row)
{
    return (real *)sliver_at(rows, sliver_of(row, LANES)) + row % LANES;
}

INLINE RowsInHand take_rows(const Inverter *self, int32_t f, Range range)
{
    const Front *front = &self->fronts[f];
    return (RowsInHand){f, front, range,
                        self->stack + (self->inversion->places[f].on_stack -
                                       sliver_of(range.begin, LANES) * front->rows)};
}

INLINE real *kept_column(const Inverter *self, int32_t f, int64_t column)
{
    return (real *)((Vector *)self->arguments->kept + self->inversion->places[f].kept +
                    column * slivers_in(self->fronts[f].rows, LANES));
}

/* The border of a front whose parent is on the stack. */
static void copy_from_parent(const Inverter *self, const RowsInHand *rows)
{
    const Front *front = rows->front;
    const RowsInHand parent = take_rows(self, self->tree->parent[rows->index], (Range){0, 0});
    const int64_t pivots = front->pivots, border = front->rows - pivots;
    const int32_t *relative = front->relative;
    for (const Segment *segment = front->segments; segment < front->segments + front->segment_count;
         segment++) {
        const Vector *from = sliver_at(&parent, (int64_t)segment->sliver);
        int64_t row = pivots + (int64_t)segment->first;
        for (uint32_t lanes = segment->lanes; lanes != 0;) {
            const Pick pick = make_pick(&lanes, (int32_t)(row % LANES));
            Vector *to = sliver_at(rows, sliver_of(row, LANES)) + pivots;
            for (int64_t k = 0; k < border; k++)
                to[k] = pick_rows(&pick, to[k], from[relative[k]]);
            row += pick.count;
        }
    }
}

/* Finds some rows of a front's border in an ancestor that has them all. */
static void find_positions(const Inverter *self, const int32_t *border, Range range,
                           int32_t ancestor)
{
    const Front *above = &self->fronts[ancestor];
    const int32_t *its_border = self->tree->border + self->tree->border_start[ancestor];
    int32_t place = NO_INDEX;
    for (int64_t i = range.begin; i < range.end; i++) {
        if (border[i] < above->first_pivot + above->pivots) {
            self->positions[i] = border[i] - above->first_pivot;
            continue;
        }
        if (++place >= above->rows - above->pivots || its_border[place] != border[i])
            place +=
                count_below(its_border + place, above->rows - above->pivots - place, border[i]);
        self->positions[i] = above->pivots + place;
    }
}

/* The border of any other front. Its rows come in runs that are pivots of one ancestor. Ranges here
 * are counted in the border. */
static void copy_from_ancestors(const Inverter *self, const RowsInHand *rows)
{
    const int32_t *border = self->tree->border + self->tree->border_start[rows->index];
    const int32_t *front_of = self->inversion->front_of, *positions = self->positions;
    const int64_t pivots = rows->front->pivots, all = rows->front->rows - pivots;
    const Range own = {greater(rows->range.begin - pivots, 0), rows->range.end - pivots};
    for (Range run = {0, 0}; run.end < own.end; run.begin = run.end) {
        const int32_t ancestor = front_of[border[run.begin]];
        while (run.end < own.end && front_of[border[run.end]] == ancestor)
            run.end++;
        find_positions(self, border,
                       (Range){greater(run.begin, own.begin), run.end > own.begin ? all : own.end},
                       ancestor);
        for (int64_t k = run.begin; k < run.end; k++) {
            const real *column =
                kept_column(self, ancestor, border[k] - self->fronts[ancestor].first_pivot);
            for (int64_t i = greater(k, own.begin); i < own.end; i++)
                row_in_hand(rows, pivots + i)[(pivots + k) * LANES] = column[positions[i]];
            if (k < own.begin)
                continue;
            real *mirror = row_in_hand(rows, pivots + k) + pivots * LANES;
            for (int64_t i = k + 1; i < all; i++)
                mirror[i * LANES] = column[positions[i]];
        }
    }
}

static void keep_columns(const Inverter *self, const RowsInHand *rows, Range columns)
{
    for (int64_t j = columns.begin; j < columns.end; j++) {
        Vector *column = (Vector *)kept_column(self, rows->index, j);
        const Range slivers = slivers_of((Range){greater(rows->range.begin, j), rows->range.end});
        for (int64_t s = slivers.begin; s < slivers.end; s++)
            column[s] = sliver_at(rows, s)[j];
    }
}

/* Gives the caller what is in hand of the pivot columns, unscaled. */
static void write_results(const Inverter *self, const RowsInHand *rows)
{
    const FrontTree *tree = self->tree;
    const Front *front = rows->front;
    const Factor *factor = self->arguments->factor;
    const real *scale = factor->is_scaled ? factor->scale : NULL;
    real *diagonal = self->arguments->diagonal, *entries = self->arguments->entries;
    for (int64_t j = 0; j < lesser(front->pivots, rows->range.end); j++) {
        const int32_t column = tree->order[front->first_pivot + j];
        const real weight = scale ? scale[column] : 1;
        if (diagonal && j >= rows->range.begin)
            diagonal[column] = row_in_hand(rows, j)[j * LANES] * weight * weight;
        if (!entries)
            continue;
        int32_t e = tree->entry_start[front->first_pivot + j];
        const int32_t end = tree->entry_start[front->first_pivot + j + 1];
        if (rows->range.begin > j)
            e += count_below(tree->entry_row + e, end - e, (int32_t)rows->range.begin);
        for (; e < end && tree->entry_row[e] < rows->range.end; e++) {
            const int32_t i = tree->entry_row[e];
            entries[tree->entry_source[e]] =
                row_in_hand(rows, i)[j * LANES] * weight *
                (scale ? scale[tree->order[row_at(tree, rows->index, i)]] : 1);
        }
    }
}
