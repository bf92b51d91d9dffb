/* Puts siblings in batches, each under a host. */
#include <math.h>

#include "analysis/arrays.h"
#include "analysis/siblings/forest.h"

enum {
    /* A batch is about as large as its host's update, or the hosts would take most of the time.
     * Where memory allows, it is so many times as large, and has so many members. */
    AMPLE_BATCH = 4,
    AMPLE_MEMBERS = 32,
    MANY_SIBLINGS = 256, /* that are worth summing on several workers */
};

/* The share of their entries in L that the live updates of some siblings should stay under. */
static const double UPDATE_ALLOWANCE = 0.25;

static Load load_of(const Forest *forest, const int32_t *siblings, int32_t count)
{
    Load sum = {0};
    for (int32_t i = 0; i < count; i++) {
        sum.entries += forest->load[siblings[i]].entries;
        sum.updates += forest->load[siblings[i]].updates;
    }
    return sum;
}

/* The member with the fewest pivots gets the fewest zeros from a longer border. */
static int32_t form_batch(Forest *forest, const int32_t *members, int32_t count, int32_t earlier,
                          int32_t parent_rows)
{
    int32_t host = NO_INDEX;
    int64_t border = earlier != NO_INDEX ? forest->border[earlier] : 0;
    for (int32_t i = 0; i < count; i++) {
        if (host == NO_INDEX || forest->pivots[members[i]] < forest->pivots[host])
            host = members[i];
        border += forest->border[members[i]];
    }
    Load load = load_of(forest, members, count);
    for (int32_t i = 0; i < count; i++)
        if (members[i] != host)
            forest->parent[members[i]] = host;
    forest->border[host] = (int32_t)lesser(border, parent_rows);
    load.updates = 2 * (load.updates + update_of(forest->border[host]));
    if (earlier != NO_INDEX) {
        forest->parent[earlier] = host;
        load = (Load){load.entries + forest->load[earlier].entries,
                      fmax(load.updates, forest->load[earlier].updates)};
    }
    forest->load[host] = load;
    forest->earlier[host] = earlier != NO_INDEX ? earlier : host;
    forest->has_changed = true;
    return host;
}

/* The updates that a crowd may have without small batches. Those of many crowds can be live at
 * once, so if they are far larger than L, each gets only a share of it. Hosts of many tiles are
 * slow, above all on a GPU, and must save much memory. */
static double most_at_once(const Forest *forest, int32_t parent_rows)
{
    enum { MANY_VALUES = 1 << 23, SHARES = 6 };
    const bool is_worth_hosts =
        parent_rows <= 2 * forest->tuning->whole_front_rows || forest->crowds > MANY_VALUES;
    return forest->entries / (is_worth_hosts && forest->crowds > 2 * forest->entries ? SHARES : 1);
}

/* Replaces the siblings by the last host of each lane, and returns their number. There are as many
 * lanes as memory allows, since they run side by side. */
static int32_t batch_siblings(Forest *forest, int32_t *siblings, int32_t count, int32_t parent_rows)
{
    const Load all = load_of(forest, siblings, count);
    const double host = update_of(parent_rows), allowance = UPDATE_ALLOWANCE * all.entries;
    const double ample = fmax(AMPLE_BATCH * host, AMPLE_MEMBERS * all.updates / count);
    const double least = fmin(host, fmax(host / 2, all.entries / 2));
    const double batch = fmax(least, fmin(ample, allowance / 2));
    const int32_t batches = (int32_t)fmin(all.updates / batch, count / 2.0);
    const double lane = 2 * (batch + host); /* the memory that one takes */
    /* The more time hosts take, the more memory they must save. What lies deeper in the subtrees
     * counts for less, since a stack may hold it. */
    const double at_stake = fmax(own_updates(forest, siblings, count), all.updates / 3);
    const bool pays = batch >= AMPLE_BATCH * host
                          ? count >= MANY_SIBLINGS || at_stake > UPDATE_ALLOWANCE * forest->entries
                          : at_stake > fmax(lane, most_at_once(forest, parent_rows));
    if (batches < 3 || !pays)
        return count;
    const int32_t lanes = (int32_t)fmax(1, fmin(allowance / lane, batches));
    int32_t finished = 0, earlier = NO_INDEX;
    double updates = 0;
    for (int32_t first = 0, end = 1; end <= count; end++) {
        updates += forest->load[siblings[end - 1]].updates;
        if (end < count && (updates < batch || end - first < 2))
            continue;
        earlier = form_batch(forest, siblings + first, end - first, earlier, parent_rows);
        first = end;
        updates = 0;
        if ((int64_t)end * lanes >= (int64_t)(finished + 1) * count) {
            siblings[finished++] = earlier;
            earlier = NO_INDEX;
        }
    }
    return finished;
}

/* Merging may have left few of them. */
static bool has_crowd(const Forest *forest, int32_t group)
{
    return forest->child_start[group + 1] - forest->child_start[group] >=
           forest->tuning->amalgamation_siblings / 2;
}

static double updates_of_crowds(const Forest *forest)
{
    double sum = 0;
    for (int32_t group = 0; group < forest->count; group++) {
        const int32_t first = forest->child_start[group], end = forest->child_start[group + 1];
        if (has_crowd(forest, group))
            sum += own_updates(forest, forest->children + first, end - first);
    }
    return sum;
}

void sds_form_batches(Forest *forest)
{
    forest->crowds = updates_of_crowds(forest);
    for (int32_t group = 0; group < forest->count; group++) {
        int32_t *children = forest->children + forest->child_start[group];
        int32_t count = forest->child_start[group + 1] - forest->child_start[group];
        const bool is_crowd = has_crowd(forest, group);
        for (int32_t before = 0; is_crowd && count != before;)
            count = batch_siblings(forest, children, before = count, rows_of(forest, group));
        Load load = load_of(forest, children, count);
        const double live = update_of(forest->border[group]) + own_updates(forest, children, count);
        load.entries += entries_of(forest, group);
        forest->load[group] = (Load){load.entries, fmax(load.updates, live)};
    }
}
