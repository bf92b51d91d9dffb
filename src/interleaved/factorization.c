/* The factorization of one group. A front's pivot columns are assembled where they stay. Its update
 * is a lower triangle, packed by rows, and gets the children's last. */
#include <float.h>

#include "fused/cpu/front.h"
#include "fused/pivot.h"
#include "interleaved/kernel.h"
#include "interleaved/transposition.h"

typedef struct {
    const Pass *pass;
    const Front *fronts;
    FactorJob jobs[LANES];
    Vector least;            /* a larger pivot is not replaced */
    Mask negative, replaced; /* counts, up to a failure */
    Mask good;               /* the pivots before the first that failed */
    Vector *pivots;
    Vector *values; /* the caller's, interleaved */
    Mask active;
    bool is_full, shifts;
    int64_t lookahead;              /* in bytes of L */
    int64_t requested, entry_count; /* of the matrix's entries */
    Vector *lower;
    Vector *spare; /* for the pivot columns, if some lanes of L must stay */
    Updates updates;
} GroupFactorizer;

INLINE Vector *row_in(Vector *columns, const Front *front, int64_t row)
{
    return columns + interleaved_row(front->pivots, row);
}

static void shift_diagonal(const GroupFactorizer *self, const Front *front, Vector *columns)
{
    for (int64_t k = 0; k < front->pivots; k++) {
        const int32_t column = self->pass->tree->order[front->first_pivot + k];
        for (int lane = 0; lane < LANES; lane++) {
            const FactorJob *job = &self->jobs[lane];
            if (shifts_diagonal(job->perturbation))
                row_in(columns, front, k)[k][lane] +=
                    (real)diagonal_shift(job->perturbation, job->sign ? job->sign[column] : 0,
                                         job->scale ? ((const real *)job->scale)[column] : 1);
        }
    }
}

static void load_entries(const GroupFactorizer *self, const Front *front, Vector *columns)
{
    const int32_t *source = self->pass->tree->entry_source;
    const int32_t *place = ((const InterleavedPass *)self->pass)->entry_place;
    for (Vector *entry = columns, *end = row_in(columns, front, front->rows); entry < end;
         entry++) {
        *entry = (Vector){0};
        __asm__(""); /* as in clear_vectors */
    }
    for (int64_t e = front->first_entry, end = front->end_entry; e < end; e++)
        columns[place[e]] = self->values[source[e]];
}

/* Either their pivot columns of the front, or the rest. */
INLINE void add_children(const GroupFactorizer *self, const Front *front, Vector *target,
                         const bool to_update)
{
    const int64_t pivots = front->pivots;
    for (int32_t c = 0; c < front->child_count; c++) {
        const Front *child = &self->fronts[front->children[c]];
        const Vector *update = update_of(&self->updates, front->children[c]);
        const int32_t *relative = child->relative;
        const int64_t split = child->parent_pivots, first = to_update ? split : 0;
        for (int64_t i = first; i < child->rows - child->pivots; i++) {
            Vector *row = to_update ? target + (triangle_size(relative[i] - pivots) - pivots)
                                    : row_in(target, front, relative[i]);
            const Vector *own = update + triangle_size(i);
            for (int64_t j = first, end = to_update ? i + 1 : lesser(i + 1, split); j < end; j++)
                row[relative[j]] += own[j];
        }
    }
}

/* Applies the rules of pivot.h. */
static __attribute__((cold, noinline)) void review_pivots(GroupFactorizer *self, int32_t index)
{
    const int32_t column = self->pass->tree->order[index];
    for (int lane = 0; lane < LANES; lane++) {
        const FactorJob *job = &self->jobs[lane];
        const double epsilon = job->perturbation->pivot_epsilon;
        real pivot = self->pivots[index][lane];
        const bool is_replaced = fabs(pivot) < epsilon;
        if (is_replaced)
            self->pivots[index][lane] = pivot =
                (real)replacement_pivot(epsilon, job->sign ? job->sign[column] : 0, pivot);
        if (index < self->good[lane] &&
            pivot_failed(pivot, 1 / pivot, self->pass->must_be_positive))
            self->good[lane] = index;
        self->replaced[lane] += is_replaced && index < self->good[lane];
    }
}

/* Records each lane's pivot, and returns the reciprocals. */
INLINE Vector take_pivots(GroupFactorizer *self, int32_t index, Vector pivots)
{
    const Mask flip = self->pass->must_be_positive ? (Mask){0} : (Mask)(pivots < 0);
    const Vector size = keep_lanes(pivots, ~flip) - keep_lanes(pivots, flip);
    const Mask is_ordinary = (Mask)(size > self->least) & (Mask)(size < INFINITY);
    self->pivots[index] = pivots;
    if (__builtin_expect(
            sum_lanes(keep_lanes((Vector){0} + 1, is_ordinary | (self->good < index))) < LANES,
            0)) {
        review_pivots(self, index);
        pivots = self->pivots[index];
    }
    self->negative -= (Mask)(pivots < 0) & (self->good > index);
    return 1 / pivots;
}

/* Turns a row's first `count` entries of the panel into L, and leaves them times D in `scaled`. */
INLINE void substitute(const int count, Vector *const block[PANEL], Vector *entries,
                       Vector scaled[PANEL])
{
    UNROLLED
    for (int j = 0; j < count; j++) {
        scaled[j] = entries[j];
        UNROLLED
        for (int k = 0; k < j; k++)
            scaled[j] -= scaled[k] * block[j][k];
        entries[j] = scaled[j] * block[j][j];
    }
}

INLINE Vector less_product(const int width, Vector sum, const Vector scaled[PANEL],
                           const Vector *multipliers)
{
    UNROLLED
    for (int k = 0; k < width; k++)
        sum -= scaled[k] * multipliers[k];
    return sum;
}

/* Asks for a few of the values that later fronts will need. A burst of requests would stall. */
INLINE void prefetch_values(GroupFactorizer *self, int32_t needed_next)
{
    enum { AT_ONCE = 3, MOST_AHEAD = 256 };
    const FrontTree *tree = self->pass->tree;
    if (self->requested >= (int64_t)needed_next + MOST_AHEAD ||
        self->requested + AT_ONCE > self->entry_count)
        return;
    UNROLLED
    for (int k = 0; k < AT_ONCE; k++)
        __builtin_prefetch(self->values + tree->entry_source[self->requested + k], 0, 2);
    self->requested += AT_ONCE;
}

/* Row by row. The first panel starts the update from nothing. */
INLINE void eliminate_panel(const int width, GroupFactorizer *self, const Front *given,
                            Vector *columns, Vector *update, int64_t start)
{
    const Front front = *given;
    const int64_t end = start + width, pivots = front.pivots;
    Vector scaled[PANEL], *block[PANEL];
    UNROLLED
    for (int j = 0; j < width; j++) {
        Vector *entries = block[j] = row_in(columns, &front, start + j) + start;
        prefetch_ahead(entries, j + 1, self->lookahead);
        substitute(j, block, entries, scaled);
        entries[j] = take_pivots(self, front.first_pivot + (int32_t)start + j,
                                 less_product(j, entries[j], scaled, entries));
    }
    const Vector *border = row_in(columns, &front, pivots) + start;
    for (int64_t i = end; i < front.rows; i++) {
        Vector *row = row_in(columns, &front, i);
        prefetch_ahead(row + start, width, self->lookahead);
        prefetch_values(self, front.end_entry);
        substitute(width, block, row + start, scaled);
        for (int64_t j = end; width == PANEL && j < lesser(i + 1, pivots); j++)
            row[j] = less_product(width, row[j], scaled, columns + triangle_size(j) + start);
        const Vector *multipliers = border;
        if (start == 0)
            for (int64_t j = pivots; j <= i; j++, multipliers += pivots)
                *update++ = less_product(width, (Vector){0}, scaled, multipliers);
        else
            for (int64_t j = pivots; j <= i; j++, multipliers += pivots, update++)
                *update = less_product(width, *update, scaled, multipliers);
    }
}

static void factor_front(GroupFactorizer *self, int32_t f)
{
    const Front *front = &self->fronts[f];
    const bool eliminates = !is_schur_front(self->pass->tree, f);
    Vector *lower = self->lower + front->factor, *columns = self->is_full ? lower : self->spare;
    Vector *update = update_of(&self->updates, f);
    load_entries(self, front, columns);
    self->requested = greater(self->requested, front->end_entry);
    if (self->shifts && eliminates)
        shift_diagonal(self, front, columns);
    add_children(self, front, columns, false);
    for (int64_t start = 0; eliminates && start < front->pivots; start += PANEL)
        WITH_CONSTANT_WIDTH(front->pivots - start, eliminate_panel, self, front, columns, update,
                            start)
    add_children(self, front, update, true);
    for (int64_t k = 0; !self->is_full && k < interleaved_row(front->pivots, front->rows); k++)
        lower[k] = (Vector)(((Mask)columns[k] & self->active) | ((Mask)lower[k] & ~self->active));
}

static void start_lanes(GroupFactorizer *self, const Group *group, const FactorJob *job)
{
    const double least_normal = sizeof(real) == sizeof(float) ? FLT_MIN : DBL_MIN;
    const real *values[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        const FactorJob own = self->jobs[lane] =
            factorization_of_member(self->pass->on, job, group->members[lane]);
        values[lane] = own.values;
        self->least[lane] = (real)fmax(own.perturbation->pivot_epsilon, least_normal);
        self->good[lane] = eliminated_columns(self->pass->tree);
        self->active[lane] = -(group->factors[lane] != NULL);
        self->is_full &= group->factors[lane] != NULL;
        self->shifts |= shifts_diagonal(own.perturbation);
    }
    if (job->values) /* a matrix with no entries may have none */
        interleave(values, job->value_count, NULL, self->values);
}

static void report_lanes(const GroupFactorizer *self)
{
    const FrontTree *tree = self->pass->tree;
    const int64_t count = eliminated_columns(tree);
    real *pivots[LANES] = {0};
    for (int lane = 0; lane < LANES; lane++) {
        const FactorJob *job = &self->jobs[lane];
        const int64_t good = self->good[lane];
        if (!self->active[lane])
            continue;
        pivots[lane] = job->pivots;
        job->record->outcome = (SDSOutcome){.info = good < count ? tree->order[good] + 1 : 0,
                                            .positive = good - self->negative[lane],
                                            .negative = self->negative[lane],
                                            .zero = count - good,
                                            .npivots = self->replaced[lane]};
        job->record->applied = *job->perturbation;
    }
    deinterleave(pivots, count, NULL, self->pivots);
}

void IN_VARIANT(sds_interleaved_factorization)(const Group *group, const void *job)
{
    const Pass *pass = &group->cpu->pass;
    Vector *pivots = group->scratch, *values = pivots + pass->tree->n;
    real *stack = (real *)(values + pass->pattern->value_count),
         *arena = stack + pass->plan.stack_size;
    GroupFactorizer self = {pass,
                            group->cpu->tables.fronts,
                            .pivots = pivots,
                            .values = values,
                            .is_full = true,
                            .entry_count = pass->tree->entry_start[pass->tree->n],
                            .lookahead = pass->on->tuning->cpu_prefetch_bytes,
                            .lower = group->lower,
                            .spare = (Vector *)(arena + pass->plan.arena_size),
                            .updates = {pass->plan.fronts, {arena, stack}}};
    start_lanes(&self, group, job);
    for (int32_t f = 0; f < pass->tree->count; f++)
        factor_front(&self, f);
    report_lanes(&self);
}
