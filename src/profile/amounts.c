/* The flops, bytes and lanes of a task. The mathematics gives what is needed, and the back end what
 * its kernels spend on it. */
#include "analysis/cost.h"
#include "profile/builder.h"

/* What a submatrix of a front needs, with amalgamation's zeros taken for numbers. */
typedef struct {
    double multiply_adds;
    double scalings; /* multiplications and divisions */
    double values;   /* read or written */
} Needs;

/* Entry (i, j) takes a multiply-add for each pivot before j, and is scaled if j is a pivot. */
static Needs factor_needs(const FrontTree *tree, Submatrix sub)
{
    const int32_t pivots = front_pivots(tree, sub.front);
    Needs needs = {0};
    for (int32_t column = sub.columns.begin; column < sub.columns.end; column++) {
        const double height = extent_length(extent_from(sub.rows, column));
        needs.multiply_adds += height * (column < pivots ? column : pivots);
        needs.scalings += column < pivots ? height : 0;
    }
    /* Of other tiles it reads L in its rows and, off the diagonal, in those of its columns. */
    const Submatrix beside = {sub.front, sub.rows,
                              extent_before((Extent){0, sub.columns.begin}, pivots)};
    const Submatrix above = {sub.front, sub.columns,
                             extent_before((Extent){0, sub.columns.end}, pivots)};
    needs.values = (double)(sds_submatrix_entries(tree, sub) + sds_submatrix_updates(tree, sub) +
                            sds_submatrix_size(beside) + sds_submatrix_size(sub) +
                            (sub.rows.begin > sub.columns.begin ? sds_submatrix_size(above) : 0));
    return needs;
}

/* It reads L, the unknowns of other blocks, b and the children's updates, and writes its rows. */
static Needs forward_needs(const FrontTree *tree, Submatrix sub)
{
    const int32_t own_pivots = extent_length(extent_before(sub.rows, sub.columns.end));
    const int64_t below_diagonal = sds_submatrix_size(sub) - own_pivots;
    return (Needs){.multiply_adds = (double)below_diagonal,
                   .values =
                       (double)(below_diagonal + extent_length(sub.columns) +
                                sds_submatrix_update_rows(tree, sub) + extent_length(sub.rows))};
}

/* It reads L, D and the unknowns of all its rows, and writes those of its pivots. */
static Needs backward_needs(Submatrix sub)
{
    const int32_t pivots = extent_length(sub.columns);
    const int64_t entries = sds_submatrix_size(sub);
    return (Needs){.multiply_adds = (double)(entries - pivots),
                   .scalings = pivots,
                   .values = (double)(entries + extent_length(sub.rows) + pivots)};
}

/* A forward block has some rows of L, and a backward one some columns. */
static Submatrix submatrix_of(const Trace *trace, Stage stage, const SDSTask *task, int32_t front)
{
    const bool whole =
        trace->plan->fronts[front].chain != NO_CHAIN || task->kind == SDS_TASK_LIBRARY_FRONT;
    const int32_t rows = front_rows(trace->tree, front), pivots = front_pivots(trace->tree, front);
    const int32_t edge = whole ? rows : trace->block_rows;
    const Extent block = extent_before((Extent){task->row, task->row + edge}, rows);
    if (stage == STAGE_FORWARD)
        return (Submatrix){front, block, extent_before((Extent){0, block.end}, pivots)};
    if (stage == STAGE_BACKWARD)
        return (Submatrix){front, {block.begin, rows}, extent_before(block, pivots)};
    return (Submatrix){front, block,
                       extent_before((Extent){task->column, task->column + edge}, rows)};
}

/* A sweep has a lane for each entry of L, but going forward none for the diagonal. */
static double zero_share(const ProfileBuilder *builder, Stage stage, int32_t f)
{
    const SDSFront *front = &builder->fronts[f];
    if (stage == STAGE_FACTOR || front->zeros == 0)
        return builder->zero_share[f];
    const int64_t entries = front_entries(front->pivots, front->rows - front->pivots);
    return (double)front->zeros / (double)(entries - (stage == STAGE_FORWARD ? front->pivots : 0));
}

static void add_front(const ProfileBuilder *builder, Stage stage, int32_t front, SDSTask *task,
                      SDSLanes *lanes)
{
    const Trace *trace = builder->trace;
    const Submatrix sub = submatrix_of(trace, stage, task, front);
    const Needs needs = stage == STAGE_FACTOR    ? factor_needs(trace->tree, sub)
                        : stage == STAGE_FORWARD ? forward_needs(trace->tree, sub)
                                                 : backward_needs(sub);
    task->flops += 2 * needs.multiply_adds + needs.scalings;
    task->bytes += needs.values * (double)real_bytes(trace->on->value_type);
    if (task->kind == SDS_TASK_LIBRARY_FRONT)
        return;
    /* A front's zeros are spread evenly over its tiles or blocks. */
    const double needed = needs.multiply_adds + needs.scalings;
    const double zeros = needed * zero_share(builder, stage, front);
    lanes->useful += needed - zeros;
    lanes->zeros += zeros;
    trace->count(trace, stage, sub, lanes);
}

void sds_profile_amounts(const ProfileBuilder *builder, Stage stage, SDSTask *task, SDSLanes *lanes)
{
    const Trace *trace = builder->trace;
    if (task->kind == SDS_TASK_PERMUTATION) {
        const int32_t left = trace->tree->n - task->row;
        const double rows = left < trace->permutation_rows ? left : trace->permutation_rows;
        task->bytes = 2 * rows * (double)real_bytes(trace->on->value_type);
        *lanes = (SDSLanes){.gathers = rows, .gathered = rows};
    }
    for (int32_t i = 0; i < task->front_count; i++)
        add_front(builder, stage, task->fronts[i], task, lanes);
}
