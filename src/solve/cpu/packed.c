#include "solve/cpu/packed.h"

#include "analysis/arrays.h"
#include "fused/cpu/entries.h"

/* Longer columns sort as equals. */
enum { LONGEST_SORTED = 63 };

/* The exact pattern of L below its diagonal, in the order of elimination. */
typedef struct {
    const CpuPass *cpu;
    const FrontTree *tree;
    int32_t *start, *row, *place;
    int32_t *first_child, *sibling, *height; /* in the elimination tree */
    int32_t *mark;
    int32_t *group; /* of each column */
} Columns;

/* A column has the rows of the matrix's, and those of its children. */
static void find_column(const Columns *c, int32_t f, int32_t k)
{
    const FrontTree *tree = c->tree;
    const Front *front = &c->cpu->tables.fronts[f];
    const int32_t column = front->first_pivot + k, lanes = c->cpu->pass.lanes;
    for (int32_t e = tree->entry_start[column]; e < tree->entry_start[column + 1]; e++)
        c->mark[row_at(tree, f, tree->entry_row[e])] = column;
    for (int32_t child = c->first_child[column]; child != NO_INDEX; child = c->sibling[child]) {
        c->height[column] = (int32_t)greater(c->height[column], c->height[child] + 1);
        for (int32_t e = c->start[child]; e < c->start[child + 1]; e++)
            c->mark[c->row[e]] = column;
    }

    int32_t end = c->start[column];
    for (int32_t position = k + 1; position < front->rows; position++) {
        c->row[end] = row_at(tree, f, position);
        c->place[end] = (int32_t)place_of_entry(false, front, position, k, lanes);
        end += c->mark[c->row[end]] == column;
    }
    c->start[column + 1] = end;
    if (end > c->start[column]) {
        const int32_t parent = c->row[c->start[column]];
        c->sibling[column] = c->first_child[parent];
        c->first_child[parent] = column;
    }
}

/* Returns the number of groups. The top's columns get that number. `entries` starts as zeros. */
static int32_t form_groups(const Columns *c, int32_t *entries)
{
    const FrontTree *tree = c->tree;
    for (int32_t f = 0; f < tree->count; f++) {
        entries[f] += front_pivots(tree, f) + c->start[tree->first_pivot[f + 1]] -
                      c->start[tree->first_pivot[f]];
        if (tree->parent[f] != NO_FRONT)
            entries[tree->parent[f]] += entries[f];
    }
    const int32_t most = c->cpu->pass.on->tuning->cpu_packed_group_entries;
    int32_t count = 0, held = 0;
    for (int32_t f = 0; f < tree->count; f++) {
        const bool is_top = entries[f] > most;
        fill_indices(c->group + tree->first_pivot[f], front_pivots(tree, f),
                     is_top ? NO_INDEX : count);
        if (is_top || (tree->parent[f] != NO_FRONT && entries[tree->parent[f]] <= most))
            continue;
        held += entries[f];
        count += held >= most;
        held = held >= most ? 0 : held;
    }
    count += held > 0;
    for (int32_t column = 0; column < tree->n; column++)
        c->group[column] = c->group[column] == NO_INDEX ? count : c->group[column];
    return count;
}

/* A stable sort by keys under `limit`. It leaves each key's first place in `start`. */
static void sort_by(const int32_t *key, int32_t limit, int32_t n, const int32_t *from, int32_t *to,
                    int32_t *start)
{
    fill_indices(start, limit + 1, 0);
    for (int32_t k = 0; k < n; k++)
        start[key[k] + 1]++;
    counts_to_cursors(start, limit);
    for (int32_t k = 0; k < n; k++)
        to[start[key[from[k]] + 1]++] = from[k];
}

/* Uses up the elimination tree. `start` is scratch. */
static void order_columns(const Columns *c, int32_t *start, PackedFactor *packed)
{
    const int32_t n = c->tree->n;
    int32_t *length = c->first_child, *sorted = c->sibling;
    for (int32_t column = 0; column < n; column++) {
        length[column] = (int32_t)lesser(c->start[column + 1] - c->start[column], LONGEST_SORTED);
        sorted[column] = column;
    }
    sort_by(length, LONGEST_SORTED + 1, n, sorted, packed->pivot, start);
    sort_by(c->height, n, n, packed->pivot, sorted, start);
    sort_by(c->group, packed->group_count + 1, n, sorted, packed->pivot, start);
    for (int32_t g = 0; g <= packed->group_count + 1; g++)
        packed->groups[g].first_column = start[g];
}

/* Returns the number of unknowns, and lists the columns of the stand-ins. */
static int32_t copy_columns(const Columns *c, PackedFactor *packed, int32_t *stands_for)
{
    const int32_t n = c->tree->n;
    int32_t *position = c->first_child, *stand_in = c->mark, unknowns = n, end = 0;
    invert_permutation(packed->pivot, n, position);
    fill_indices(stand_in, n, NO_INDEX);
    for (int32_t g = 0; g <= packed->group_count; g++) {
        ColumnGroup *group = &packed->groups[g];
        group->first_stand_in = unknowns;
        for (int32_t j = group->first_column; j < group[1].first_column; j++) {
            const int32_t column = packed->pivot[j];
            packed->variable[j] = c->tree->order[column];
            packed->start[j] = end;
            for (int32_t e = c->start[column]; e < c->start[column + 1]; e++, end++) {
                const int32_t row = position[c->row[e]];
                const bool is_own = row < group[1].first_column;
                if (!is_own && stand_in[row] < group->first_stand_in) {
                    stands_for[unknowns - n] = row;
                    stand_in[row] = unknowns++;
                }
                packed->row[end] = is_own ? row : stand_in[row];
                packed->place[end] = c->place[e];
            }
        }
        group[1].first_stand_in = unknowns;
    }
    packed->start[n] = end;
    return unknowns;
}

static SDSStatus build(const CpuPass *cpu, Pool *scratch, Pool *pool, PackedFactor *packed)
{
    const Executor *on = cpu->pass.on;
    const FrontTree *tree = cpu->pass.tree;
    const int32_t n = tree->n;
    const int64_t entries = tree->exact_nnz - n;
    Columns c = {cpu, tree, .height = POOL_ZEROS(scratch, int32_t, n)};
    int32_t *stands_for = NULL, *counts = POOL_ZEROS(scratch, int32_t, n + LONGEST_SORTED + 2);
    int32_t **const by_column[] = {&c.start, &c.first_child, &c.sibling, &c.mark, &c.group};
    int32_t **const by_entry[] = {&c.row, &c.place, &stands_for};
    for (size_t k = 0; k < sizeof by_column / sizeof *by_column; k++)
        *by_column[k] = POOL_ARRAY(scratch, int32_t, n + 1);
    for (size_t k = 0; k < sizeof by_entry / sizeof *by_entry; k++)
        *by_entry[k] = POOL_ARRAY(scratch, int32_t, entries + 1);
    SDS_TRY(scratch->status);
    fill_indices(c.first_child, n, NO_INDEX);
    fill_indices(c.mark, n, NO_INDEX);
    c.start[0] = 0;
    for (int32_t f = 0; f < tree->count; f++)
        for (int32_t k = 0; k < front_pivots(tree, f); k++)
            find_column(&c, f, k);

    const int32_t group_count = form_groups(&c, counts);
    *packed = (PackedFactor){.group_count = group_count,
                             .groups = POOL_ARRAY(pool, ColumnGroup, group_count + 2),
                             .variable = POOL_ARRAY(pool, int32_t, n),
                             .pivot = POOL_ARRAY(pool, int32_t, n),
                             .start = POOL_ARRAY(pool, int32_t, n + 1),
                             .row = POOL_ARRAY(pool, int32_t, entries),
                             .place = POOL_ARRAY(pool, int32_t, entries),
                             .lower = new_for_members(on, pool, entries),
                             .scale = new_for_members(on, pool, n),
                             .inverse_pivots = new_for_members(on, pool, n)};
    SDS_TRY(pool->status);
    order_columns(&c, counts, packed);
    const int32_t unknowns = copy_columns(&c, packed, stands_for);
    packed->stands_for = sds_pool_upload(pool, stands_for, unknowns - n, sizeof(int32_t), NULL);
    packed->unknowns = sds_pool_array(pool, unknowns, real_bytes(on->value_type));
    return pool->status;
}

SDSStatus sds_cpu_add_packed(Factor *factor)
{
    FusedFactor *fused = (FusedFactor *)factor;
    const Pass *pass = fused->work->passes[PASS_FACTORIZATION];
    const FrontTree *tree = pass->tree;
    if (tree->exact_nnz >= (int64_t)pass->on->tuning->cpu_packed_front_entries * tree->count ||
        pass->factor_values > INT32_MAX / 2 || tree->schur_rows > 0)
        return SDS_OK;
    const Pool before = factor->pool;
    Pool scratch = {0};
    PackedFactor *packed = POOL_ARRAY(&factor->pool, PackedFactor, factor->on->members);
    if (packed)
        factor->pool.status = build((const CpuPass *)pass, &scratch, &factor->pool, packed);
    sds_pool_free(&scratch);
    SDS_TRY(sds_pool_settle(&factor->pool, before, NULL));
    const Executor *on = factor->on;
    for (int32_t member = 0; packed && member < on->members; member++) {
        PackedFactor own = *packed;
        own.lower = column_of(on, own.lower, tree->exact_nnz - on->n, member);
        own.scale = column_of(on, own.scale, on->n, member);
        own.inverse_pivots = column_of(on, own.inverse_pivots, on->n, member);
        packed[member] = own;
        fused[member].packed = &packed[member];
    }
    return SDS_OK;
}
