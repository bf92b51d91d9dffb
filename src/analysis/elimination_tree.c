#include "analysis/elimination_tree.h"

#include "analysis/arrays.h"
#include "analysis/postorder.h"
#include "analysis/transposition.h"

/* For a walk over the vertices in `order` that has come to step k: fetches what later steps will
 * read. Such walks jump about in memory, and would otherwise spend most of their time waiting. */
static inline __attribute__((always_inline)) void prefetch_edges(const Graph *graph,
                                                                 const int32_t *order, int32_t k)
{
    enum { AHEAD = 12 };
    if (k >= graph->n - 2 * AHEAD)
        return;
    __builtin_prefetch(&graph->start[order[k + 2 * AHEAD]]);
    const int64_t *range = &graph->start[order[k + AHEAD]];
    __builtin_prefetch(&graph->neighbour[range[0]]);
    __builtin_prefetch(&graph->neighbour[range[1]]);
}

/* Lists the edges of `vertex`, counted from its first, that lead to a position from `least` to
 * `most`. Returns their number. No branch depends on the positions. */
static inline int32_t select_edges(const Graph *graph, int32_t vertex, const int32_t *position,
                                   int32_t least, int32_t most, int32_t *selected)
{
    const int32_t *neighbour = graph_neighbours(graph, vertex);
    const int32_t degree = graph_degree(graph, vertex);
    int32_t count = 0;
    for (int32_t edge = 0; edge < degree; edge++) {
        selected[count] = edge;
        count += (position[neighbour[edge]] >= least) & (position[neighbour[edge]] <= most);
    }
    return count;
}

/* Liu's algorithm: row k becomes the parent of the root of each earlier neighbour's tree.
 * Nodes are positions in `order`. `shortcut` leads to some ancestor. */
static void find_parents(const Graph *graph, const int32_t *order, const int32_t *position,
                         int32_t *shortcut, int32_t *edges, int32_t *parent)
{
    for (int32_t k = 0; k < graph->n; k++) {
        parent[k] = NO_INDEX;
        shortcut[k] = k;
        prefetch_edges(graph, order, k);
        const int32_t *neighbours = graph_neighbours(graph, order[k]);
        const int32_t count = select_edges(graph, order[k], position, 0, k - 1, edges);
        for (int32_t e = 0; e < count; e++) {
            for (int32_t node = position[neighbours[edges[e]]], next; node < k; node = next) {
                next = shortcut[node];
                shortcut[node] = k;
                if (next == node) {
                    parent[node] = k;
                    break;
                }
            }
        }
    }
}

static int32_t find_root(int32_t *link, int32_t node)
{
    while (link[node] != node)
        node = link[node] = link[link[node]];
    return node;
}

/* After Gilbert, Ng and Peyton. Row i of L is the union of the tree paths from its entries up to i.
 * Add its weight at each entry, in postorder, and take it away where that entry's path meets the
 * one before, and above i: the sum over a subtree is then the weight of the rows that reach its
 * root. An entry with an earlier one beneath it meets that path at itself, and adds nothing. */
static void find_lengths(const Graph *graph, const int32_t *node_of, const int32_t *first_beneath,
                         int32_t *last_entry, int32_t *link, int32_t *edges, EliminationTree *tree)
{
    int32_t *length = tree->length;
    for (int32_t node = 0; node < tree->n; node++) {
        link[node] = node;
        last_entry[node] = NO_INDEX;
        length[node] = 0;
    }
    for (int32_t node = 0; node < tree->n; node++) {
        const int32_t vertex = tree->vertex[node], first = first_beneath[node];
        const int32_t own_weight = graph_weight(graph, vertex);
        int32_t added = first == node ? own_weight : 0;
        prefetch_edges(graph, tree->vertex, node);
        const int32_t *neighbours = graph_neighbours(graph, vertex);
        const int32_t count = select_edges(graph, vertex, node_of, node + 1, INT32_MAX, edges);
        for (int32_t e = 0; e < count; e++) {
            const int32_t row = node_of[neighbours[edges[e]]];
            const int32_t previous = last_entry[row];
            last_entry[row] = node;
            if (previous >= first)
                continue;
            const int32_t weight = graph_weight(graph, neighbours[edges[e]]);
            added += weight;
            if (previous != NO_INDEX)
                length[find_root(link, previous)] -= weight;
        }
        length[node] += added;
        const int32_t parent = tree->parent[node];
        if (parent != NO_INDEX) {
            link[node] = parent;
            length[parent] += length[node] - own_weight;
        }
    }
}

static SDSStatus build(const Crew *crew, const Graph *graph, const int32_t *order, Pool *scratch,
                       EliminationTree *tree)
{
    const int32_t n = graph->n;
    int32_t *position = POOL_ARRAY(scratch, int32_t, n), *parent = POOL_ARRAY(scratch, int32_t, n);
    int32_t *size = POOL_ARRAY(scratch, int32_t, n), *spare = POOL_ARRAY(scratch, int32_t, n);
    int32_t *edges = POOL_ARRAY(scratch, int32_t, n);
    SDS_TRY(scratch->status);

    int32_t *number = tree->length;
    invert_permutation(order, n, position);
    find_parents(graph, order, position, spare, edges, parent);
    SDS_TRY(sds_number_in_postorder(crew, (Postorder){n, order, parent, false, size, number}));

    int32_t *node_of = position, *first_beneath = spare;
    for (int32_t k = 0; k < n; k++) {
        const int32_t node = number[k];
        tree->vertex[node] = order[k];
        tree->parent[node] = parent[k] == NO_INDEX ? NO_INDEX : number[parent[k]];
        node_of[order[k]] = node;
        first_beneath[node] = node + 1 - size[k];
    }
    find_lengths(graph, node_of, first_beneath, parent, size, edges, tree);
    return SDS_OK;
}

static SDSStatus allocate_tree(int32_t n, Pool *pool, EliminationTree *tree)
{
    *tree = (EliminationTree){n, POOL_ARRAY(pool, int32_t, n), POOL_ARRAY(pool, int32_t, n),
                              POOL_ARRAY(pool, int32_t, n), 0};
    return pool->status;
}

typedef struct {
    const Ordering *ordering;
    const int32_t *number;
    const EliminationTree *tree;
} Renumbering;

static void renumber(void *context, LoopPart part)
{
    const Renumbering *self = context;
    const Ordering *ordering = self->ordering;
    for (int32_t k = part.first; k < part.end; k++) {
        const int32_t node = self->number[k], parent = ordering->parent[k];
        self->tree->vertex[node] = ordering->order[k];
        self->tree->parent[node] = parent == NO_INDEX ? NO_INDEX : self->number[parent];
        self->tree->length[node] = ordering->length[k];
    }
}

static SDSStatus sort_known_tree(const Crew *crew, const Ordering *ordering, Pool *scratch,
                                 EliminationTree *tree)
{
    const int32_t n = tree->n;
    int32_t *number = POOL_ARRAY(scratch, int32_t, n);
    SDS_TRY(scratch->status);
    SDS_TRY(
        sds_number_in_postorder(crew, (Postorder){n, ordering->order, ordering->parent,
                                                  ordering->schur_rows > 0, tree->length, number}));
    return share_loop(crew, n, renumber, &(Renumbering){ordering, number, tree});
}

SDSStatus sds_elimination_tree_build(const Crew *crew, const Graph *graph, const Ordering *ordering,
                                     Pool *pool, EliminationTree *tree)
{
    SDS_TRY(allocate_tree(graph->n, pool, tree));
    Pool scratch = {0};
    const SDSStatus status = ordering->parent ? sort_known_tree(crew, ordering, &scratch, tree)
                                              : build(crew, graph, ordering->order, &scratch, tree);
    sds_pool_free(&scratch);
    return status;
}

static SDSStatus build_from_pattern(const Crew *crew, const Pattern *pattern, const int32_t *order,
                                    Pool *scratch, EliminationTree *tree)
{
    Graph graph;
    SDS_TRY(sds_graph_of_pattern(crew, pattern, scratch, &graph));
    SDS_TRY(sds_check_interrupt(crew));
    return build(crew, &graph, order, scratch, tree);
}

/* Turns the ordinary tree of the same order into one whose Schur rows make a full block. */
static SDSStatus join_schur_rows(const Crew *crew, const Ordering *ordering, Pool *scratch,
                                 EliminationTree *tree)
{
    const int32_t n = tree->n, first = n - ordering->schur_rows;
    int32_t *position = POOL_ARRAY(scratch, int32_t, n);
    const Ordering joined = {ordering->order, POOL_ARRAY(scratch, int32_t, n),
                             POOL_ARRAY(scratch, int32_t, n), ordering->schur_rows};
    SDS_TRY(scratch->status);
    invert_permutation(ordering->order, n, position);
    for (int32_t node = 0; node < n; node++) {
        const int32_t k = position[tree->vertex[node]], above = tree->parent[node];
        const int32_t parent = above == NO_INDEX ? NO_INDEX : position[tree->vertex[above]];
        joined.parent[k] = k < first   ? (int32_t)lesser(parent, first)
                           : k + 1 < n ? k + 1
                                       : NO_INDEX;
        joined.length[k] = k < first ? tree->length[node] : n - k;
    }
    tree->schur_rows = ordering->schur_rows;
    return sort_known_tree(crew, &joined, scratch, tree);
}

SDSStatus sds_column_tree(const Crew *crew, const Pattern *pattern, const Ordering *ordering,
                          Pool *pool, EliminationTree *tree)
{
    SDS_TRY(allocate_tree(pattern->n, pool, tree));
    Pool scratch = {0};
    SDSStatus status = ordering->parent
                           ? sort_known_tree(crew, ordering, &scratch, tree)
                           : build_from_pattern(crew, pattern, ordering->order, &scratch, tree);
    sds_pool_free(&scratch);
    if (status == SDS_OK && ordering->schur_rows > 0)
        status = join_schur_rows(crew, ordering, &scratch, tree);
    sds_pool_free(&scratch);
    return status;
}
