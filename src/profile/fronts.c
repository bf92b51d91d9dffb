/* A profile's fronts, and how much of each is there only through amalgamation. */
#include "analysis/elimination_tree.h"
#include "profile/builder.h"

/* The length of each column of L with no amalgamation, in the caller's numbering. */
static SDSStatus find_exact_lengths(ProfileBuilder *builder, const Pattern *pattern,
                                    int32_t **length)
{
    const Ordering ordering = {.order = builder->trace->tree->order};
    EliminationTree columns;
    SDS_TRY(
        sds_column_tree(&(Crew){.workers = 1}, pattern, &ordering, &builder->scratch, &columns));
    *length = POOL_ARRAY(&builder->scratch, int32_t, pattern->n);
    SDS_TRY(builder->scratch.status);
    for (int32_t node = 0; node < pattern->n; node++)
        (*length)[columns.vertex[node]] = columns.length[node];
    return SDS_OK;
}

/* A reciprocal, length - 1 multiplications, and a triangle of multiply-adds. */
static double lanes_of_column(double length)
{
    return length * (length + 1) / 2;
}

static void find_zeros(ProfileBuilder *builder, const int32_t *length, int32_t f)
{
    SDSFront *front = &builder->fronts[f];
    const int32_t *columns = builder->trace->tree->order + front->first_pivot;
    double exact = 0, amalgamated = 0;
    for (int32_t k = 0; k < front->pivots; k++) {
        front->zeros += front->rows - k - length[columns[k]];
        exact += lanes_of_column(length[columns[k]]);
        amalgamated += lanes_of_column(front->rows - k);
    }
    builder->zero_share[f] = (amalgamated - exact) / amalgamated;
}

SDSStatus sds_profile_fronts(ProfileBuilder *builder, const Pattern *pattern)
{
    const FrontTree *tree = builder->trace->tree;
    int32_t *length = NULL;
    SDS_TRY(find_exact_lengths(builder, pattern, &length));
    builder->zero_share = POOL_ARRAY(&builder->scratch, double, tree->count);
    SDS_TRY(builder->scratch.status);
    builder->fronts = POOL_ARRAY(builder->kept, SDSFront, tree->count);
    const SDSFront **list = POOL_ARRAY(builder->kept, const SDSFront *, tree->count);
    const int32_t *borders = sds_pool_upload(
        builder->kept, tree->border, tree->border_start[tree->count], sizeof *borders, NULL);
    SDS_TRY(builder->kept->status);

    for (int32_t f = 0; f < tree->count; f++) {
        builder->fronts[f] = (SDSFront){.border = borders + tree->border_start[f],
                                        .parent = tree->parent[f],
                                        .first_pivot = tree->first_pivot[f],
                                        .pivots = front_pivots(tree, f),
                                        .rows = front_rows(tree, f)};
        find_zeros(builder, length, f);
        list[f] = &builder->fronts[f];
    }
    builder->profile->fronts = list;
    builder->profile->front_count = tree->count;
    return SDS_OK;
}
