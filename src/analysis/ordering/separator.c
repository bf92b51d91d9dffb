#include "analysis/ordering/separator.h"

#include <math.h>
#include <string.h>

enum { EXTRA_IMBALANCE = 100 }; /* for every other try */

/* The flops at stake grow with the cube of a separator. These are the nanoseconds, for each unit of
 * that cube, that a factorization gains from a second try, and from cutting the sides too. */
static const double RETRY_GAIN = 0.015, CUT_GAIN = 0.1;

typedef struct {
    double weight;
    double cost; /* the weight, over the harmonic mean of the sides' */
} Cut;

static Cut measure_cut(const Graph *graph, const int32_t *side)
{
    double weight[SIDE_COUNT] = {0};
    for (int32_t vertex = 0; vertex < graph->n; vertex++)
        weight[side[vertex]] += graph->weight[vertex];
    const double left = weight[SIDE_LEFT], right = weight[SIDE_RIGHT];
    const double separator = weight[SIDE_SEPARATOR];
    return (Cut){separator, left * right > 0 ? separator * (1 / left + 1 / right) : INFINITY};
}

static bool repays(const OrderingOptions *options, double gain, double separator, int64_t ends)
{
    return options->tuning->expected_factorizations * gain * separator * separator * separator >
           SEPARATOR_TIME * (double)ends;
}

/* On a GPU, every cut shortens the critical path. */
bool sds_sides_repay_cuts(const OrderingOptions *options, int64_t separator, int64_t ends)
{
    return options->for_gpu || repays(options, CUT_GAIN, (double)separator, ends);
}

typedef struct {
    const Graph *graph;
    SeparatorOptions first;
    int32_t *sides; /* of each retry in turn */
} Retries;

static SDSStatus retry(Jobs *jobs, void *context, int32_t item)
{
    const Retries *self = context;
    const int32_t number = item + 1;
    const SeparatorOptions varied = {self->first.seed ^ (number << 16), self->first.tries,
                                     self->first.imbalance + number % 2 * EXTRA_IMBALANCE};
    return sds_find_separator(jobs, self->graph, varied,
                              self->sides + (int64_t)item * self->graph->n);
}

/* What the best of t tries gains from one more falls as 1 / t^2. */
SDSStatus sds_find_good_separator(Jobs *jobs, const Graph *graph, const OrderingOptions *options,
                                  Pool *scratch, int32_t *side)
{
    const SDSTuning *tuning = options->tuning;
    const SeparatorOptions first = {tuning->nd_seed, tuning->nd_nseps, tuning->nd_imbalance};
    SDS_TRY(sds_find_separator(jobs, graph, first, side));
    Cut best = measure_cut(graph, side);
    int32_t count = 0;
    while (count < tuning->nd_retries && repays(options, RETRY_GAIN / ((count + 1) * (count + 1)),
                                                best.weight, graph->start[graph->n]))
        count++;
    if (count == 0)
        return SDS_OK;
    Retries retries = {graph, first, POOL_ARRAY(scratch, int32_t, (int64_t)count * graph->n)};
    SDS_TRY(scratch->status);
    SDS_TRY(sds_jobs_fork(jobs, retry, &retries, count));
    for (const int32_t *other = retries.sides; count-- > 0; other += graph->n) {
        const Cut cut = measure_cut(graph, other);
        if (cut.cost < best.cost) {
            best = cut;
            memcpy(side, other, (size_t)graph->n * sizeof *side);
        }
    }
    return SDS_OK;
}
