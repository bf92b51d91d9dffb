/* Each function mirrors the loops of the device function that it names. */
#include "fused/cuda/lanes.h"
#include "solve/cuda/plan.h"

/* A sweep's products take a panel's columns in groups: by rows, or for ColumnSums. */
enum { ROWS_GROUP = 8, SUMS_GROUP = 4 };

/* forward_front or forward_block: subtract_rows for each strip from the panel's own down, and the
 * inverse on that one. A strip of pivots gathers b. */
static void count_forward(const FrontTree *tree, Submatrix sub, SDSLanes *lanes)
{
    const int32_t pivots = front_pivots(tree, sub.front);
    for (int32_t first = 0; first < sub.columns.end; first += PANEL) {
        const int32_t strips = blocks_of(extent_length(extent_from(sub.rows, first)), WARP);
        lanes->operations += (double)((strips + (first >= sub.rows.begin)) *
                                      rounded_up(width_at(pivots, first), ROWS_GROUP));
    }
    const int32_t of_b = extent_length(extent_before(sub.rows, pivots));
    lanes->gathers += (double)(sds_submatrix_segments(tree, sub, WARP) + blocks_of(of_b, WARP));
    lanes->gathered += (double)(sds_submatrix_update_rows(tree, sub) + of_b);
}

/* backward_front or backward_block: for each panel, ColumnSums over the strips below it, the
 * inverse and D. It gathers the border, and scatters x. */
static void count_backward(const Trace *trace, Submatrix sub, SDSLanes *lanes)
{
    const FrontTree *tree = trace->tree;
    const bool whole = trace->plan->fronts[sub.front].chain != NO_CHAIN;
    const int32_t pivots = front_pivots(tree, sub.front), border = front_border(tree, sub.front);
    const int32_t border_strips = whole && border == 0 ? 1 : blocks_of(border, WARP);
    for (int32_t first = sub.columns.begin; first < sub.columns.end; first += PANEL) {
        const int32_t width = width_at(pivots, first);
        const int32_t strips = border_strips + blocks_of(pivots - first - width, WARP);
        lanes->operations +=
            (double)(strips * rounded_up(width, SUMS_GROUP) + rounded_up(width, ROWS_GROUP) + 2);
    }
    lanes->gathers += blocks_of(border, WARP) + blocks_of(extent_length(sub.columns), WARP);
    lanes->gathered += border + extent_length(sub.columns);
}

void sds_cuda_count_sweeps(const Trace *trace, Stage stage, Submatrix sub, SDSLanes *lanes)
{
    if (stage == STAGE_FORWARD)
        count_forward(trace->tree, sub, lanes);
    else
        count_backward(trace, sub, lanes);
}
