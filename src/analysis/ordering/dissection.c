#include "analysis/ordering/dissection.h"

#include <math.h>
#include <string.h>

#include "analysis/arrays.h"
#include "analysis/ordering/minimum_degree.h"
#include "analysis/ordering/separator.h"

enum { METIS_IMBALANCE = 200 }; /* its own, in thousandths */

/* A piece of the graph is a range of `order`, which its job rearranges. A vertex next to the piece
 * is in a separator that has its place already, so no job reads what another writes. */
typedef struct {
    const Graph *graph;
    const OrderingOptions *options;
    int32_t *order, *position;
    int32_t
        *greedy_length; /* of each vertex's column; 0 if unknown, or once a cut has changed it */
} Dissection;

typedef struct {
    Jobs *jobs;
    Dissection *dissection;
    int32_t begin, count;
    Pool pool;
    Graph graph;
} Piece;

static JobFunction run_leaf, run_cut;

static SDSStatus add_piece(const Piece *parent, int32_t begin, int32_t end, bool may_cut)
{
    const bool is_leaf =
        !may_cut || end - begin <= parent->dissection->options->tuning->nd_leaf_size;
    const Job job = {is_leaf ? run_leaf : run_cut, parent->dissection, parent->begin + begin,
                     parent->begin + end};
    return end - begin > 1 ? sds_jobs_add(parent->jobs, job) : SDS_OK;
}

static int64_t count_edges(const Piece *piece)
{
    int64_t edges = 0;
    for (int32_t i = 0; i < piece->count; i++)
        edges += graph_degree(piece->dissection->graph, piece->dissection->order[piece->begin + i]);
    return edges;
}

/* Copies the piece's graph, with vertices numbered by their places in the piece. Its halo, the
 * neighbours in separators, has numbers from `count` on, with gaps, or is left out. */
static SDSStatus extract(Piece *piece, bool with_halo)
{
    const Graph *whole = piece->dissection->graph;
    const int32_t *position = piece->dissection->position;
    const int64_t edges = count_edges(piece);
    Graph *graph = &piece->graph;
    graph->n = piece->count;
    graph->start = POOL_ZEROS(&piece->pool, int64_t, (int64_t)piece->count + 1);
    graph->neighbour = POOL_ARRAY(&piece->pool, int32_t, edges);
    graph->weight = POOL_ARRAY(&piece->pool, int32_t, piece->count);
    SDS_TRY(piece->pool.status);
    int64_t end = 0;
    for (int32_t i = 0; i < piece->count; i++) {
        const int32_t vertex = piece->dissection->order[piece->begin + i];
        for (int64_t edge = whole->start[vertex]; edge < whole->start[vertex + 1]; edge++) {
            const int32_t other = position[whole->neighbour[edge]] - piece->begin;
            graph->neighbour[end] = other;
            end += with_halo || other < piece->count;
        }
        graph->start[i + 1] = end;
        graph->weight[i] = graph_weight(whole, vertex);
    }
    return SDS_OK;
}

/* Closes the gaps in the halo's numbers, through a hash table. The halo lists no edges. */
static SDSStatus number_halo(Piece *piece)
{
    Graph *graph = &piece->graph;
    const int64_t edges = graph->start[piece->count];
    int64_t halo_edges = 0, slots = 2;
    for (int64_t edge = 0; edge < edges; edge++)
        halo_edges += graph->neighbour[edge] >= piece->count;
    while (slots <= 2 * halo_edges)
        slots *= 2;
    int64_t *start = POOL_ARRAY(&piece->pool, int64_t, piece->count + halo_edges + 1);
    struct Slot {
        int32_t place, number;
    } *table = POOL_ZEROS(&piece->pool, struct Slot, slots);
    int32_t *weight = POOL_ARRAY(&piece->pool, int32_t, piece->count + halo_edges);
    SDS_TRY(piece->pool.status);
    graph->weight = memcpy(weight, graph->weight, (size_t)piece->count * sizeof *weight);
    graph->start = memcpy(start, graph->start, ((size_t)piece->count + 1) * sizeof *start);
    for (int64_t edge = 0; edge < edges; edge++) {
        const int32_t place = graph->neighbour[edge];
        if (place < piece->count)
            continue;
        int64_t slot = ((int64_t)place * 40503) & (slots - 1);
        while (table[slot].place != 0 && table[slot].place != place)
            slot = (slot + 1) & (slots - 1);
        if (table[slot].place == 0) {
            weight[graph->n] = graph_weight(piece->dissection->graph,
                                            piece->dissection->order[piece->begin + place]);
            table[slot] = (struct Slot){place, graph->n++};
            graph->start[graph->n] = edges;
        }
        graph->neighbour[edge] = table[slot].number;
    }
    return SDS_OK;
}

/* Moves the vertex at place moves[i] of the piece to place i. Overwrites `moves`. */
static void rearrange(const Piece *piece, int32_t *moves)
{
    int32_t *order = piece->dissection->order + piece->begin;
    for (int32_t i = 0; i < piece->count; i++)
        moves[i] = order[moves[i]];
    for (int32_t i = 0; i < piece->count; i++) {
        order[i] = moves[i];
        piece->dissection->position[moves[i]] = piece->begin + i;
    }
}

/* The halo counts towards the degrees, since it will be in the borders. */
static SDSStatus order_leaf(Piece *piece)
{
    SDS_TRY(extract(piece, true));
    SDS_TRY(number_halo(piece));
    int32_t *moves = POOL_ARRAY(&piece->pool, int32_t, piece->graph.n);
    SDS_TRY(piece->pool.status);
    SDS_TRY(
        sds_order_by_degree(piece->jobs, &piece->graph, piece->count, &(Ordering){.order = moves}));
    rearrange(piece, moves);
    return SDS_OK;
}

/* Lists the vertices by components. Returns their number; component c ends at ends[c]. */
static int32_t find_components(const Graph *graph, bool *seen, int32_t *queue, int32_t *ends)
{
    int32_t count = 0, head = 0, tail = 0;
    for (int32_t root = 0; root < graph->n; root++) {
        if (seen[root])
            continue;
        seen[root] = true;
        for (queue[tail++] = root; head < tail && tail < graph->n; head++) {
            const int64_t end = graph->start[queue[head] + 1];
            for (int64_t edge = graph->start[queue[head]]; edge < end; edge++) {
                if (!seen[graph->neighbour[edge]])
                    queue[tail++] = graph->neighbour[edge];
                seen[graph->neighbour[edge]] = true;
            }
        }
        ends[count++] = tail;
    }
    return count;
}

/* Small components share a leaf. */
static SDSStatus add_components(const Piece *piece, const int32_t *ends, int32_t count)
{
    const int32_t leaf_size = piece->dissection->options->tuning->nd_leaf_size;
    for (int32_t c = 0, begin = 0; c < count; c++) {
        if (c + 1 < count && ends[c + 1] - begin <= leaf_size)
            continue;
        SDS_TRY(add_piece(piece, begin, ends[c], true));
        begin = ends[c];
    }
    return SDS_OK;
}

/* A side's separator is much like its parent's, unless that was a mere neck between large parts.
 * Those still have their long columns of the greedy order, about three times their separators. */
static SDSStatus add_side(const Piece *piece, int32_t begin, int32_t end, int32_t separator)
{
    enum { NECK_RATIO = 8, LENGTH_RATIO = 3 };
    const Dissection *dissection = piece->dissection;
    const int32_t *vertex = dissection->order + piece->begin;
    int64_t longest = 0;
    for (int32_t i = begin; i < end; i++)
        longest = greater(longest, dissection->greedy_length[vertex[i]]);
    const bool was_neck = separator < longest / NECK_RATIO;
    for (int32_t i = begin; !was_neck && i < end; i++)
        dissection->greedy_length[vertex[i]] = 0;
    return add_piece(piece, begin, end,
                     sds_sides_repay_cuts(dissection->options,
                                          was_neck ? longest / LENGTH_RATIO : separator,
                                          piece->graph.start[piece->count]));
}

static SDSStatus bisect(Piece *piece, int32_t *side, int32_t *moves)
{
    const OrderingOptions *options = piece->dissection->options;
    SDS_TRY(sds_find_good_separator(piece->jobs, &piece->graph, options, &piece->pool, side));
    int32_t start[SIDE_COUNT + 1] = {0}, separator = 0;
    for (int32_t i = 0; i < piece->count; i++) {
        start[side[i] + 1]++;
        separator += side[i] == SIDE_SEPARATOR ? piece->graph.weight[i] : 0;
    }
    if (start[SIDE_LEFT + 1] == 0 || start[SIDE_RIGHT + 1] == 0)
        return order_leaf(piece);
    counts_to_cursors(start, SIDE_COUNT);
    for (int32_t i = 0; i < piece->count; i++)
        moves[start[side[i] + 1]++] = i;
    rearrange(piece, moves);
    SDS_TRY(add_side(piece, start[SIDE_LEFT], start[SIDE_RIGHT], separator));
    return add_side(piece, start[SIDE_RIGHT], start[SIDE_SEPARATOR], separator);
}

static SDSStatus split(Piece *piece)
{
    SDS_TRY(extract(piece, false));
    bool *seen = POOL_ZEROS(&piece->pool, bool, piece->count);
    int32_t *moves = POOL_ARRAY(&piece->pool, int32_t, piece->count);
    int32_t *ends = POOL_ARRAY(&piece->pool, int32_t, piece->count);
    SDS_TRY(piece->pool.status);
    const int32_t components = find_components(&piece->graph, seen, moves, ends);
    if (components == 1)
        return bisect(piece, ends, moves);
    rearrange(piece, moves);
    return add_components(piece, ends, components);
}

static SDSStatus leave_to_metis(Piece *piece)
{
    const SDSTuning *tuning = piece->dissection->options->tuning;
    SDS_TRY(extract(piece, false));
    int32_t *moves = POOL_ARRAY(&piece->pool, int32_t, piece->count);
    SDS_TRY(piece->pool.status);
    piece->graph.weight = NULL;
    const SeparatorOptions separators = {tuning->nd_seed, tuning->nd_nseps, METIS_IMBALANCE};
    SDS_TRY(sds_order_by_metis(piece->jobs, &piece->graph, separators, moves));
    rearrange(piece, moves);
    return SDS_OK;
}

static SDSStatus run_piece(Jobs *jobs, Job job, SDSStatus (*order)(Piece *piece))
{
    Piece piece = {
        .jobs = jobs, .dissection = job.context, .begin = job.begin, .count = job.end - job.begin};
    const SDSStatus status = order(&piece);
    sds_pool_free(&piece.pool);
    return status;
}

static SDSStatus run_leaf(Jobs *jobs, Job job)
{
    return run_piece(jobs, job, order_leaf);
}

static SDSStatus run_cut(Jobs *jobs, Job job)
{
    return run_piece(jobs, job, split);
}

static SDSStatus run_whole(Jobs *jobs, Job job)
{
    Dissection *dissection = job.context;
    if (dissection->options->method == ORDERING_METIS)
        return run_piece(jobs, job, leave_to_metis);
    return add_piece(&(Piece){.jobs = jobs, .dissection = dissection}, 0, job.end, true);
}

/* A dense row would cost METIS much time, only to end in the first separator. So it starts there,
 * and the leaves see it in their halos. A row is dense past `factor` times the root of n; and it
 * must have that many times the mean, so that a wide band keeps its structure. Returns the number
 * of the others. */
static int32_t put_dense_rows_last(const Graph *graph, int32_t factor, int32_t *order)
{
    const int64_t mean = graph->start[graph->n] / greater(graph->n, 1);
    const int64_t limit = factor * greater((int64_t)sqrt(graph->n), mean);
    int32_t sparse = 0, dense = graph->n;
    for (int32_t vertex = 0; vertex < graph->n; vertex++)
        order[graph_degree(graph, vertex) > limit ? --dense : sparse++] = vertex;
    return sparse;
}

static SDSStatus dissect(Dissection *dissection, const EliminationTree *greedy)
{
    const Graph *graph = dissection->graph;
    const OrderingOptions *options = dissection->options;
    for (int32_t node = 0; greedy && node < greedy->n; node++)
        dissection->greedy_length[greedy->vertex[node]] = greedy->length[node];
    const int32_t sparse =
        put_dense_rows_last(graph, options->tuning->dense_row_factor, dissection->order);
    invert_permutation(dissection->order, graph->n, dissection->position);
    const int32_t workers = options->method == ORDERING_METIS ? 1 : options->crew.workers;
    return sds_jobs_run(&options->crew, workers, (Job){run_whole, dissection, 0, sparse});
}

SDSStatus sds_dissect(const Graph *graph, const EliminationTree *greedy,
                      const OrderingOptions *options, int32_t *order)
{
    Pool pool = {0};
    Dissection dissection = {graph, options, order, POOL_ARRAY(&pool, int32_t, graph->n),
                             POOL_ZEROS(&pool, int32_t, graph->n)};
    const SDSStatus status = pool.status == SDS_OK ? dissect(&dissection, greedy) : pool.status;
    sds_pool_free(&pool);
    return status;
}
