/* The ranks lie along a line, one unit each. A front's children divide its stretch of that line by
 * their subtrees' weights. A subtree within one rank's unit goes to that rank whole. */
#include "mpi/mapping.h"

#include <math.h>

#include "analysis/arrays.h"
#include "analysis/cost.h"

/* A subtree may reach this far into another rank's unit before it is cut. */
static const double OVERHANG = 0.02;

/* Nanoseconds for a part, and for each entry of its contribution block to reach the parent. */
static const double PART_TIME = 50e3, BLOCK_ENTRY_TIME = 8;

/* Subtrees stay in their parent's part if they do not repay that. But those with the first fraction
 * of a rank's weight always leave, for their memory, and those under the second never do. */
static const double SURE_WEIGHT = 1.0 / 4, LEAST_WEIGHT = 1.0 / 1024;

/* More blocks than this for one front are first added up on their way. */
enum { FAN_IN = 4 };

typedef struct {
    double low, high;
} Stretch;

typedef struct {
    int32_t first_rank, last_rank; /* that it may go to */
    int32_t parent;
    int32_t first_root, end_root; /* in `children`; a sum of blocks has those of its terms */
    double weight;                /* of what it has been given so far */
    int32_t height, number;
} Draft;

/* The front `tree->count` stands above the roots. */
typedef struct {
    const FrontTree *tree;
    int32_t ranks;
    int32_t *child_start, *children;
    double entry_weight, unit;
    double *weight;   /* of each subtree */
    Stretch *stretch; /* of each front */
    int32_t *part;    /* of each front */
    Draft *drafts;
    int32_t count;
} Mapper;

static double work_of(const FrontTree *tree, int32_t front)
{
    return front_work(front_pivots(tree, front), front_border(tree, front));
}

static int64_t entries_of(const FrontTree *tree, int32_t front)
{
    return front_entries(front_pivots(tree, front), front_border(tree, front));
}

/* Work and memory each make up half of the whole tree's weight. */
static double own_weight(const Mapper *m, int32_t front)
{
    return (work_of(m->tree, front) + m->entry_weight * (double)entries_of(m->tree, front)) / 2;
}

static SDSStatus weigh(Mapper *m, Pool *scratch)
{
    const FrontTree *tree = m->tree;
    const int64_t nodes = (int64_t)tree->count + 1;
    int32_t *parent = POOL_ARRAY(scratch, int32_t, nodes);
    m->child_start = POOL_ZEROS(scratch, int32_t, nodes + 1);
    m->children = POOL_ARRAY(scratch, int32_t, nodes);
    m->weight = POOL_ZEROS(scratch, double, nodes);
    m->stretch = POOL_ZEROS(scratch, Stretch, nodes);
    m->part = POOL_ARRAY(scratch, int32_t, nodes);
    m->drafts = POOL_ARRAY(scratch, Draft, 2 * nodes);
    SDS_TRY(scratch->status);
    double work = 0;
    for (int32_t front = 0; front < tree->count; front++)
        work += work_of(tree, front);
    m->entry_weight = work / (double)greater(tree->lu_nnz, 1);
    m->unit = work / m->ranks;
    for (int32_t front = 0; front < tree->count; front++) {
        parent[front] = tree->parent[front] == NO_FRONT ? tree->count : tree->parent[front];
        m->weight[front] += own_weight(m, front);
        m->weight[parent[front]] += m->weight[front];
    }
    parent[tree->count] = NO_INDEX;
    list_children(parent, tree->count + 1, m->child_start, m->children);
    return SDS_OK;
}

static int32_t rank_at(const Mapper *m, double point)
{
    return (int32_t)fmax(0, fmin(point, m->ranks - 1));
}

static int32_t first_rank(const Mapper *m, int32_t front)
{
    return rank_at(m, m->stretch[front].low + OVERHANG);
}

static int32_t last_rank(const Mapper *m, int32_t front)
{
    return rank_at(m, m->stretch[front].high - OVERHANG);
}

static int32_t middle_rank(const Mapper *m, int32_t front)
{
    return rank_at(m, (m->stretch[front].low + m->stretch[front].high) / 2);
}

/* Whether the front's subtree goes to several ranks. */
static bool is_divided(const Mapper *m, int32_t front)
{
    return first_rank(m, front) < last_rank(m, front) &&
           m->child_start[front] < m->child_start[front + 1];
}

static int32_t add_part(Mapper *m, Draft draft)
{
    m->drafts[m->count] = draft;
    return m->count++;
}

/* The child at `place` goes on with its parent's part if it is the only divided one, until that
 * part weighs as much as a rank should hold. */
static void place_divided(Mapper *m, int32_t above, int32_t place, bool is_alone)
{
    const int32_t front = m->children[place];
    const bool stays = above != NO_PART && is_alone && m->drafts[above].weight <= m->unit;
    const Draft own = {first_rank(m, front), last_rank(m, front), above, place,
                       .end_root = place + 1};
    m->part[front] = stays ? above : add_part(m, own);
    m->drafts[m->part[front]].weight += own_weight(m, front);
}

/* Takes the children from `first` on that go to one rank whole, and returns where they end. */
static int32_t place_whole(Mapper *m, int32_t above, int32_t first, int32_t last_end)
{
    const int32_t rank = middle_rank(m, m->children[first]);
    int32_t end = first, border = 0;
    double weight = 0;
    for (; end < last_end && !is_divided(m, m->children[end]) &&
           middle_rank(m, m->children[end]) == rank;
         end++) {
        weight += m->weight[m->children[end]];
        border = (int32_t)greater(border, front_border(m->tree, m->children[end]));
    }
    const double cost = PART_TIME + BLOCK_ENTRY_TIME * (double)front_entries(border, 0);
    const bool stays = above != NO_PART &&
                       weight < fmin(fmax(cost, LEAST_WEIGHT * m->unit), SURE_WEIGHT * m->unit);
    const int32_t part =
        stays ? above : add_part(m, (Draft){rank, rank, above, first, .end_root = end});
    for (int32_t place = first; place < end; place++)
        m->part[m->children[place]] = part;
    m->drafts[part].weight += weight;
    return end;
}

/* For the newest parts, from `first` on, which are the children of one front. */
static void limit_fan_in(Mapper *m, int32_t first)
{
    for (int32_t end = m->count; end - first > FAN_IN; first = end, end = m->count)
        for (int32_t group = first, left = (end - first - 1) / FAN_IN + 1; left > 0; left--) {
            Draft *terms = &m->drafts[group];
            const int32_t count = (end - group) / left;
            group += count;
            const Draft *last = &terms[count - 1];
            const int32_t sum =
                add_part(m, (Draft){terms->first_rank, last->last_rank, terms->parent,
                                    terms->first_root, .end_root = last->end_root});
            for (int32_t k = 0; k < count; k++)
                terms[k].parent = sum;
        }
}

static void divide(Mapper *m, int32_t front)
{
    const int32_t first = m->child_start[front], end = m->child_start[front + 1];
    const int32_t above = m->part[front], first_new = m->count;
    const Stretch whole = m->stretch[front];
    double total = 0, point = whole.low;
    int32_t divided = 0;
    for (int32_t place = first; place < end; place++)
        total += m->weight[m->children[place]];
    for (int32_t place = first; place < end; place++) {
        const int32_t child = m->children[place];
        m->stretch[child].low = point;
        m->stretch[child].high = point += (whole.high - whole.low) * m->weight[child] / total;
        divided += is_divided(m, child);
    }
    for (int32_t place = first; place < end;)
        if (is_divided(m, m->children[place]))
            place_divided(m, above, place++, divided == 1);
        else
            place = place_whole(m, above, place, end);
    if (above != NO_PART)
        limit_fan_in(m, first_new);
}

static void cut(Mapper *m)
{
    const int32_t top = m->tree->count;
    m->stretch[top] = (Stretch){0, m->ranks};
    m->part[top] = NO_PART;
    for (int32_t front = top; front >= 0; front--)
        if (front == top || is_divided(m, front))
            divide(m, front);
        else
            for (int32_t place = m->child_start[front]; place < m->child_start[front + 1]; place++)
                m->part[m->children[place]] = m->part[front];
}

static void number_by_height(Mapper *m)
{
    Draft *drafts = m->drafts;
    for (int32_t part = 0; part < m->count; part++)
        for (Draft *d = &drafts[part];
             d->parent != NO_PART && drafts[d->parent].height <= d->height; d = &drafts[d->parent])
            drafts[d->parent].height = d->height + 1;
    for (int32_t height = 0, numbered = 0; numbered < m->count; height++)
        for (int32_t part = m->count - 1; part >= 0; part--)
            if (drafts[part].height == height)
                drafts[part].number = numbered++;
}

/* It only counts, until the mapping has room for borders. */
static void list_borders(const Mapper *m, int32_t *last_part, Mapping *mapping)
{
    const FrontTree *tree = m->tree;
    int64_t used = 0;
    fill_indices(last_part, tree->n, NO_PART);
    for (const Draft *draft = m->drafts; draft < m->drafts + m->count; draft++) {
        MappedPart *part = &mapping->parts[draft->number];
        part->first_border_row = used;
        for (int32_t place = draft->first_root; place < draft->end_root; place++) {
            const int32_t root = m->children[place];
            for (int64_t k = tree->border_start[root]; k < tree->border_start[root + 1]; k++) {
                const int32_t row = tree->order[tree->border[k]];
                if (mapping->border && last_part[row] != draft->number)
                    mapping->border[used] = row;
                used += last_part[row] != draft->number;
                last_part[row] = draft->number;
            }
        }
        part->border_rows = (int32_t)(used - part->first_border_row);
    }
    mapping->border_count = used;
}

static void list_pivots(const Mapper *m, Mapping *mapping)
{
    const FrontTree *tree = m->tree;
    for (int32_t front = 0; front < tree->count; front++) {
        MappedPart *part = &mapping->parts[m->drafts[m->part[front]].number];
        part->pivots += front_pivots(tree, front);
        part->entries += entries_of(tree, front);
        part->work += work_of(tree, front);
    }
    for (int32_t part = 0, end = 0; part < mapping->count; part++)
        mapping->parts[part].first_pivot = end += mapping->parts[part].pivots;
    for (int32_t front = tree->count - 1; front >= 0; front--) {
        MappedPart *part = &mapping->parts[m->drafts[m->part[front]].number];
        for (int32_t k = tree->first_pivot[front + 1] - 1; k >= tree->first_pivot[front]; k--)
            mapping->order[--part->first_pivot] = tree->order[k];
    }
}

/* What the ranks and the parts wait for, in nanoseconds. */
typedef struct {
    double *free_at, *ready_at;
    int64_t *held;     /* by each rank: entries of L and of contribution blocks */
    int64_t *arriving; /* at each part: the same of its children's blocks */
} Timetable;

static int32_t earliest_rank(const Timetable *t, const Draft *draft)
{
    const double ready_at = t->ready_at[draft->number];
    int32_t best = draft->last_rank;
    for (int32_t rank = best - 1; rank >= draft->first_rank; rank--) {
        const double gain = fmax(t->free_at[best], ready_at) - fmax(t->free_at[rank], ready_at);
        best = gain > 0 || (gain == 0 && t->held[rank] < t->held[best]) ? rank : best;
    }
    return best;
}

/* Each part in turn goes to the rank that can start it first, and of those to the emptiest. */
static SDSStatus schedule(const Mapper *m, Pool *scratch, Mapping *mapping)
{
    const Timetable t = {
        POOL_ZEROS(scratch, double, m->ranks), POOL_ZEROS(scratch, double, m->count),
        POOL_ZEROS(scratch, int64_t, m->ranks), POOL_ZEROS(scratch, int64_t, m->count)};
    int32_t *draft_of = POOL_ARRAY(scratch, int32_t, m->count);
    SDS_TRY(scratch->status);
    for (int32_t k = 0; k < m->count; k++)
        draft_of[m->drafts[k].number] = k;
    for (int32_t k = 0; k < m->count; k++) {
        MappedPart *part = &mapping->parts[k];
        const int64_t block = front_entries(part->border_rows, 0), moved = block + t.arriving[k];
        const int32_t rank = part->rank = earliest_rank(&t, &m->drafts[draft_of[k]]);
        const double end = t.free_at[rank] = fmax(t.free_at[rank], t.ready_at[k]) + PART_TIME +
                                             part->work + BLOCK_ENTRY_TIME / 2 * (double)moved;
        t.held[rank] += part->entries + moved;
        if (part->parent != NO_PART) {
            t.ready_at[part->parent] = fmax(t.ready_at[part->parent], end);
            t.arriving[part->parent] += block;
        }
        mapping->work += part->work;
        mapping->span = fmax(mapping->span, end);
    }
    return SDS_OK;
}

static SDSStatus map_tree(Mapper *m, Pool *scratch, Mapping *mapping)
{
    SDS_TRY(weigh(m, scratch));
    cut(m);
    number_by_height(m);
    mapping->count = m->count;
    mapping->parts = POOL_ARRAY(&mapping->pool, MappedPart, m->count);
    mapping->order = POOL_ARRAY(&mapping->pool, int32_t, mapping->n);
    SDS_TRY(mapping->pool.status);
    for (const Draft *d = m->drafts; d < m->drafts + m->count; d++)
        mapping->parts[d->number] =
            (MappedPart){.parent = d->parent == NO_PART ? NO_PART : m->drafts[d->parent].number};
    list_borders(m, mapping->order, mapping);
    mapping->border = POOL_ARRAY(&mapping->pool, int32_t, mapping->border_count);
    SDS_TRY(mapping->pool.status);
    list_borders(m, mapping->order, mapping);
    list_pivots(m, mapping);
    return schedule(m, scratch, mapping);
}

SDSStatus sds_map_tree(const FrontTree *tree, int32_t ranks, Mapping *mapping)
{
    Pool scratch = {0};
    *mapping = (Mapping){.n = tree->n};
    const SDSStatus status = map_tree(&(Mapper){tree, .ranks = ranks}, &scratch, mapping);
    sds_pool_free(&scratch);
    return status;
}
