/* Mirrors the loops of forward_panel and backward_panel. */
#include "fused/cpu/lanes.h"
#include "solve/cpu/kernel.h"

/* A panel's diagonal block is solved in scalars, where its pivots are in hand. */
void sds_cpu_count_sweeps(const Trace *trace, Stage stage, Submatrix sub, SDSLanes *lanes)
{
    const FrontTree *tree = trace->tree;
    const bool forward = stage == STAGE_FORWARD;
    for (int32_t start = sub.columns.begin; start < sub.columns.end; start += PANEL) {
        const int32_t width = (int32_t)panel_width(front_pivots(tree, sub.front), start);
        lanes->operations +=
            (double)(width * slivers_holding(extent_from(sub.rows, start + width), trace->lanes));
        if (start >= sub.rows.begin)
            lanes->operations += (double)substitution(forward ? width - 1 : width);
    }
    const int64_t border = front_border(tree, sub.front);
    lanes->gathers += (double)(forward ? sds_submatrix_segments(tree, sub, trace->lanes) : border);
    lanes->gathered += (double)(forward ? sds_submatrix_update_rows(tree, sub) : border);
}
