#include "pivoting/multifrontal.h"

#include <string.h>

#include "analysis/arrays.h"
#include "runtime/integers.h"

/* Each delayed column of a regular matrix waits for a partner in the border. If more are left than
 * the border has rows, some combination of them is small throughout, and may find no pivot below
 * the root. A front is crowded when they exceed its border by this many. */
enum { CROWD = 32 };

/* Where such a crowd arrives, the columns that are only rounding become zero pivots at once. */
static const double ROUNDING = 1e-13;

/* Where one is left, these thresholds are tried. */
static const double relaxed_thresholds[] = {1e-4, 1e-6, 1e-8};

/* An array that grows. */
typedef struct {
    void *data;
    int64_t used, capacity;
} Stack;

typedef struct {
    const Executor *on;
    const FrontTree *tree;
    const HostMatrix *a;
    PivotedLDL *ldl;
    Pool *pool, scratch;
    Stack variables, lower;      /* in `pool` */
    Stack contributions, square; /* lower triangles by columns; the current front */
    int32_t *position;           /* of each variable in the analysis's order */
    int32_t *place;              /* of each variable in the current front */
    int32_t done;                /* pivots */
} Factorization;

/* Makes room for `more` elements past those in use. */
static SDSStatus reserve(Pool *pool, Stack *stack, int64_t more, size_t element_bytes)
{
    if (stack->data && stack->used + more <= stack->capacity)
        return SDS_OK;
    stack->capacity = greater(stack->used + more, stack->capacity + stack->capacity / 2);
    void *data = sds_pool_array(pool, stack->capacity, element_bytes);
    SDS_TRY(pool->status);
    if (stack->data)
        memcpy(data, stack->data, (size_t)stack->used * element_bytes);
    sds_pool_release(pool, stack->data);
    stack->data = data;
    return SDS_OK;
}

static int64_t triangle(int64_t rows)
{
    return rows * (rows + 1) / 2;
}

/* The variables of a finished front's contribution block: the delayed ones, then the border. */
static const int32_t *left_by(const Factorization *f, int32_t front, int32_t *count)
{
    const FrontFactor *part = &f->ldl->fronts[front];
    *count = part->rows - part->eliminated;
    return (const int32_t *)f->variables.data + part->first_row + part->eliminated;
}

static int32_t delayed_by(const Factorization *f, int32_t front)
{
    const FrontFactor *part = &f->ldl->fronts[front];
    return part->rows - part->eliminated - front_border(f->tree, front);
}

/* The rows are the front's own pivots, its children's delays, and its border. */
static SDSStatus open_front(Factorization *f, int32_t index, DenseFront *front)
{
    const FrontTree *tree = f->tree;
    int32_t candidates = front_pivots(tree, index);
    for (int32_t c = tree->child_start[index]; c < tree->child_start[index + 1]; c++)
        candidates += delayed_by(f, tree->children[c]);
    const int64_t rows = candidates + front_border(tree, index);
    const int32_t tested =
        candidates + count_below(tree->border + tree->border_start[index],
                                 front_border(tree, index), eliminated_columns(tree));
    SDS_TRY(reserve(f->pool, &f->variables, rows, sizeof(int32_t)));
    SDS_TRY(reserve(&f->scratch, &f->square, rows * (rows + PIVOTING_PANEL + 1), sizeof(double)));
    *front = (DenseFront){.rows = (int32_t)rows,
                          .candidates = candidates,
                          .tested = tested,
                          .variable = (int32_t *)f->variables.data + f->variables.used,
                          .entries = f->square.data,
                          .panel = (double *)f->square.data + rows * rows,
                          .pivots = f->ldl->pivots + f->done};

    int32_t *next = front->variable;
    for (int32_t k = tree->first_pivot[index]; k < tree->first_pivot[index + 1]; k++)
        *next++ = tree->order[k];
    for (int32_t c = tree->child_start[index], count = 0; c < tree->child_start[index + 1]; c++) {
        const int32_t *left = left_by(f, tree->children[c], &count);
        for (int32_t k = 0; k < delayed_by(f, tree->children[c]); k++)
            *next++ = left[k];
    }
    for (int64_t k = tree->border_start[index]; k < tree->border_start[index + 1]; k++)
        *next++ = tree->order[tree->border[k]];
    for (int32_t row = 0; row < rows; row++) {
        f->place[front->variable[row]] = row;
        memset(front->entries + row * rows + row, 0, (size_t)(rows - row) * sizeof(double));
    }
    return SDS_OK;
}

static void add_entry(const DenseFront *front, int32_t row, int32_t column, double value)
{
    front->entries[lesser(row, column) * front->rows + greater(row, column)] += value;
}

/* The children's contribution blocks are on top of the stack, the last child's uppermost. */
static void assemble(Factorization *f, int32_t index, const DenseFront *front)
{
    const FrontTree *tree = f->tree;
    const HostMatrix *a = f->a;
    for (int32_t j = 0; j < front_pivots(tree, index); j++) {
        const int32_t variable = front->variable[j];
        for (int64_t k = a->start[variable]; k < a->start[variable + 1]; k++)
            if (f->position[a->column[k]] >= f->position[variable])
                add_entry(front, f->place[a->column[k]], j, a->value[k]);
    }
    for (int32_t c = tree->child_start[index + 1] - 1; c >= tree->child_start[index]; c--) {
        int32_t count = 0;
        const int32_t *left = left_by(f, tree->children[c], &count);
        f->contributions.used -= triangle(count);
        const double *value = (const double *)f->contributions.data + f->contributions.used;
        for (int32_t j = 0; j < count; j++)
            for (int32_t i = j; i < count; i++)
                add_entry(front, f->place[left[i]], f->place[left[j]], *value++);
    }
}

static bool is_crowded(const DenseFront *front)
{
    return front->candidates - front->eliminated > front->tested - front->candidates + CROWD;
}

static void eliminate(const Factorization *f, int32_t index, DenseFront *front, double threshold,
                      bool may_relax)
{
    const int32_t planned = front_rows(f->tree, index);
    const double negligible = front->rows - planned > planned + CROWD ? ROUNDING : 0;
    sds_front_eliminate(f->on, front, threshold, negligible);
    const size_t levels = may_relax ? sizeof relaxed_thresholds / sizeof *relaxed_thresholds : 0;
    for (size_t level = 0; level < levels && is_crowded(front); level++) {
        const int32_t before = front->eliminated;
        sds_front_eliminate(f->on, front, relaxed_thresholds[level], negligible);
        f->ldl->relaxed |= front->eliminated > before;
    }
}

/* Pushes a column of the front, from row `first` on. */
static void push_column(Stack *stack, const DenseFront *front, int64_t column, int64_t first)
{
    memcpy((double *)stack->data + stack->used, front->entries + column * front->rows + first,
           (size_t)(front->rows - first) * sizeof(double));
    stack->used += front->rows - first;
}

static SDSStatus close_front(Factorization *f, int32_t index, const DenseFront *front)
{
    const int64_t left = triangle(front->rows - front->eliminated);
    SDS_TRY(reserve(f->pool, &f->lower, triangle(front->rows) - left, sizeof(double)));
    SDS_TRY(reserve(&f->scratch, &f->contributions, left, sizeof(double)));
    f->ldl->fronts[index] =
        (FrontFactor){front->rows, front->eliminated, f->variables.used, f->lower.used};
    f->variables.used += front->rows;
    for (int32_t j = 0; j < front->eliminated; j++) {
        push_column(&f->lower, front, j, j + 1);
        f->ldl->order[f->done++] = front->variable[j];
    }
    for (int32_t j = front->eliminated; j < front->rows; j++)
        push_column(&f->contributions, front, j, j);
    if (is_schur_front(f->tree, index))
        return SDS_OK;
    f->ldl->delays += front->candidates - front->eliminated;
    if (front->tested == front->candidates && front->eliminated < front->tested)
        f->ldl->bad_column = front->variable[front->eliminated] + 1;
    return SDS_OK;
}

static SDSStatus climb_tree(Factorization *f, double threshold, bool may_relax)
{
    const FrontTree *tree = f->tree;
    PivotedLDL *ldl = f->ldl;
    ldl->fronts = POOL_ARRAY(f->pool, FrontFactor, tree->count);
    ldl->pivots = POOL_ARRAY(f->pool, Pivot, tree->n);
    ldl->order = POOL_ARRAY(f->pool, int32_t, tree->n);
    SDS_TRY(reserve(f->pool, &f->variables, tree->n + tree->border_start[tree->count],
                    sizeof(int32_t)));
    SDS_TRY(reserve(f->pool, &f->lower, tree->lu_nnz + tree->lu_nnz / 4, sizeof(double)));
    f->position = POOL_ARRAY(&f->scratch, int32_t, tree->n);
    f->place = POOL_ARRAY(&f->scratch, int32_t, tree->n);
    SDS_TRY(f->scratch.status);
    invert_permutation(tree->order, tree->n, f->position);

    for (int32_t index = 0; index < tree->count && ldl->bad_column == 0; index++) {
        DenseFront front;
        SDS_TRY(open_front(f, index, &front));
        assemble(f, index, &front);
        if (!is_schur_front(tree, index))
            eliminate(f, index, &front, threshold, may_relax);
        SDS_TRY(close_front(f, index, &front));
    }
    ldl->variables = f->variables.data;
    ldl->lower = f->lower.data;
    ldl->entries = f->lower.used + f->done;
    if (tree->schur_rows == 0 || ldl->bad_column != 0)
        return SDS_OK;
    memcpy(ldl->order + f->done, tree->order + f->done, (size_t)tree->schur_rows * sizeof(int32_t));
    ldl->schur = sds_pool_upload(f->pool, f->contributions.data, triangle(tree->schur_rows),
                                 sizeof(double), NULL);
    return f->pool->status;
}

SDSStatus sds_multifrontal_factorize(const Executor *on, const FrontTree *tree, const HostMatrix *a,
                                     double threshold, bool may_relax, Pool *pool, PivotedLDL *ldl)
{
    *ldl = (PivotedLDL){
        .n = tree->n, .eliminated = eliminated_columns(tree), .front_count = tree->count};
    Factorization f = {on, tree, a, ldl, pool, .scratch.space = pool->space};
    const SDSStatus status = climb_tree(&f, threshold, may_relax);
    sds_pool_free(&f.scratch);
    return status;
}
