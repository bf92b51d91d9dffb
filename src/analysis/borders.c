/* Goes through the permuted matrix by rows, so that borders and columns come out sorted. A row
 * touches only the subtree of its own front, so disjoint subtrees fill side by side. */
#include "analysis/borders.h"

#include <assert.h>
#include <string.h>

#include "analysis/arrays.h"
#include "analysis/transposition.h"

enum { SHARES_PER_WORKER = 16, MOST_SHARES = 64 };

/* A front whose border is being filled, row by row. */
typedef struct {
    int32_t last_row, last_position; /* the latest row so far, and its place in the front */
    int32_t parent;
    int64_t next_slot; /* in `border` */
} OpenFront;

typedef struct {
    FrontTree *tree;
    PermutedRows rows;
    OpenFront *open;
    int32_t *front_of;  /* each column; before that, the position of each of the caller's */
    int32_t *job_start; /* those of one level */
    int32_t *job_fronts;
} Filling;

static void find_positions(void *context, LoopPart part)
{
    const Filling *self = context;
    for (int32_t k = part.first; k < part.end; k++)
        self->front_of[self->tree->order[k]] = k;
}

/* The position of `row` in `front`. If it is new there, it joins the border of that front and of
 * each ancestor up to the first that has it already. */
static inline int32_t place_row(const FrontTree *tree, OpenFront *open, OpenFront *front,
                                int32_t row)
{
    for (OpenFront *child = front; child->last_row != row; child = &open[child->parent]) {
        const OpenFront *parent = &open[child->parent];
        const int64_t slot = child->next_slot++;
        tree->border[slot] = child->last_row = row;
        tree->relative[slot] = parent->last_position + (parent->last_row != row);
        child->last_position++;
    }
    return front->last_position;
}

/* A dense row visits far more fronts than the caches hold, so it fetches them ahead. */
static inline void place_entries(const Filling *self, const FrontTree *tree, int32_t row)
{
    enum { NEAR = 8, MIDDLE = 16, FAR = 24, DENSE = 256 };
    const RowEntry *e = self->rows.entries + self->rows.start[row];
    for (const RowEntry *end = self->rows.entries + self->rows.start[row + 1]; e < end; e++) {
        if (end - e > DENSE) {
            __builtin_prefetch(&self->front_of[e[FAR].column]);
            __builtin_prefetch(&tree->entry_start[e[FAR].column + 1]);
            __builtin_prefetch(&self->open[self->front_of[e[MIDDLE].column]]);
            const OpenFront *soon = &self->open[self->front_of[e[NEAR].column]];
            const int32_t entry = tree->entry_start[e[NEAR].column + 1];
            __builtin_prefetch(&self->open[greater(soon->parent, 0)]);
            __builtin_prefetch(&tree->border[soon->next_slot], 1);
            __builtin_prefetch(&tree->relative[soon->next_slot], 1);
            __builtin_prefetch(&tree->entry_source[entry], 1);
            __builtin_prefetch(&tree->entry_row[entry], 1);
        }
        const int32_t entry = tree->entry_start[e->column + 1]++;
        tree->entry_source[entry] = e->source;
        tree->entry_row[entry] =
            place_row(tree, self->open, &self->open[self->front_of[e->column]], row);
    }
}

static void fill_job(void *context, LoopPart job)
{
    const Filling self = *(const Filling *)context;
    const FrontTree tree = *self.tree;
    for (int32_t i = self.job_start[job.first]; i < self.job_start[job.end]; i++) {
        const int32_t front = self.job_fronts[i];
        OpenFront *open = &self.open[front];
        *open = (OpenFront){0, -1, tree.parent[front], tree.border_start[front]};
        for (int32_t row = tree.first_pivot[front]; row < tree.first_pivot[front + 1]; row++) {
            self.front_of[row] = front;
            open->last_row = row;
            open->last_position++;
            if (!may_continue(job, row, self.rows.start[row + 1] - self.rows.start[row]))
                return;
            place_entries(&self, &tree, row);
        }
    }
}

/* A front's level is the number of whole shares of the entries that its subtree holds. Neighbours
 * of one level stay in one job. So the jobs of a level are in disjoint subtrees, and need only
 * lower levels. `job` starts as zeros. */
static void list_jobs(const Filling *self, int32_t shares, int32_t *job)
{
    const FrontTree *tree = self->tree;
    const int64_t *before = self->rows.start;
    const uint32_t share = (uint32_t)(before[tree->n] / shares + 1);
    int32_t *beneath = job;
    for (int32_t front = 0; front < tree->count; front++) {
        beneath[front] +=
            (int32_t)(before[tree->first_pivot[front + 1]] - before[tree->first_pivot[front]]);
        if (tree->parent[front] != NO_FRONT)
            beneath[tree->parent[front]] += beneath[front];
    }
    for (int32_t front = tree->count - 1; front >= 0; front--) {
        const int32_t parent = tree->parent[front];
        const int32_t first_of_level = (int32_t)(beneath[front] / share) * shares;
        job[front] =
            parent != NO_FRONT && job[parent] < first_of_level + shares
                ? job[parent]
                : first_of_level + (int32_t)((uint32_t)before[tree->first_pivot[front]] / share);
        self->job_start[job[front] + 1]++;
    }
    counts_to_cursors(self->job_start, shares * shares);
    for (int32_t front = 0; front < tree->count; front++)
        self->job_fronts[self->job_start[job[front] + 1]++] = front;
}

static void close_gaps(const OpenFront *open, FrontTree *tree)
{
    int64_t end = 0;
    for (int32_t front = 0; front < tree->count; front++) {
        const int64_t start = tree->border_start[front], size = open[front].next_slot - start;
        assert(open[front].next_slot <= tree->border_start[front + 1] &&
               (tree->parent[front] == NO_FRONT) == (size == 0));
        if (start > end) {
            memmove(tree->border + end, tree->border + start, (size_t)size * sizeof(int32_t));
            memmove(tree->relative + end, tree->relative + start, (size_t)size * sizeof(int32_t));
        }
        tree->border_start[front] = end;
        end += size;
    }
    tree->border_start[tree->count] = end;
}

static SDSStatus fill(const Crew *crew, const Pattern *pattern, Pool *scratch, FrontTree *tree)
{
    Pool *pool = &tree->pool;
    const int32_t shares =
        crew->workers > 1 ? (int32_t)lesser((int64_t)SHARES_PER_WORKER * crew->workers, MOST_SHARES)
                          : 1;
    tree->border = POOL_ARRAY(pool, int32_t, tree->border_start[tree->count]);
    tree->relative = POOL_ARRAY(pool, int32_t, tree->border_start[tree->count]);
    tree->entry_start = POOL_ARRAY(pool, int32_t, (int64_t)tree->n + 1);
    SDS_TRY(pool->status);
    int32_t *position = POOL_ARRAY(scratch, int32_t, tree->n);
    SDS_TRY(scratch->status);
    tree->entry_start[0] = 0; /* the others are cursors until the end */
    Filling self = {tree, .front_of = position};
    SDS_TRY(share_loop(crew, tree->n, find_positions, &self));
    SDS_TRY(sds_permuted_rows(crew, pattern, position, scratch, &self.rows, tree->entry_start + 1));

    const int32_t entries = pattern_entries(pattern);
    tree->entry_row = POOL_ARRAY(pool, int32_t, entries);
    tree->entry_source = POOL_ARRAY(pool, int32_t, entries);
    SDS_TRY(pool->status);
    self.open = POOL_ARRAY(scratch, OpenFront, tree->count);
    self.job_start = POOL_ZEROS(scratch, int32_t, shares * shares + 1);
    self.job_fronts = POOL_ARRAY(scratch, int32_t, tree->count);
    int32_t *job = POOL_ZEROS(scratch, int32_t, tree->count);
    SDS_TRY(scratch->status);
    list_jobs(&self, shares, job);
    for (int32_t level = 0; level < shares; level++, self.job_start += shares) {
        SDS_TRY(sds_check_interrupt(crew));
        if (self.job_start[shares] > self.job_start[0])
            SDS_TRY(sds_run_parts(crew, shares, 1, fill_job, &self));
    }
    close_gaps(self.open, tree);
    return SDS_OK;
}

SDSStatus sds_fill_fronts(const Crew *crew, const Pattern *pattern, FrontTree *tree)
{
    Pool scratch = {0};
    const SDSStatus status = fill(crew, pattern, &scratch, tree);
    sds_pool_free(&scratch);
    return status;
}
