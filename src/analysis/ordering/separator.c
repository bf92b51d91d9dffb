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

/* What the best of t tries gains from one more falls as 1 / t^2. */
SDSStatus sds_find_good_separator(Jobs *jobs, const Graph *graph, const OrderingOptions *options,
                                  int32_t *side, int32_t *trial)
{
    const SDSTuning *tuning = options->tuning;
    const SeparatorOptions first = {tuning->nd_seed, tuning->nd_nseps, tuning->nd_imbalance};
    SDS_TRY(sds_find_separator(jobs, graph, first, side));
    Cut best = measure_cut(graph, side);
    for (int32_t tries = 1; tries <= tuning->nd_retries; tries++) {
        if (!repays(options, RETRY_GAIN / (tries * tries), best.weight, graph->start[graph->n]))
            break;
        const SeparatorOptions varied = {first.seed ^ (tries << 16), first.tries,
                                         first.imbalance + tries % 2 * EXTRA_IMBALANCE};
        SDS_TRY(sds_find_separator(jobs, graph, varied, trial));
        const Cut cut = measure_cut(graph, trial);
        if (cut.cost < best.cost) {
            best = cut;
            memcpy(side, trial, (size_t)graph->n * sizeof *side);
        }
    }
    return SDS_OK;
}
