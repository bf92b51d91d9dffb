/* The scans of a trial. It changes few unknowns as a rule, so these visit only the watched rows:
 * those that were not good at its start, and those that hold an unknown that it has changed. */
#pragma once

#include "matrix/cpu/doubles.h"
#include "solve/search.h"

typedef struct {
    const SearchJob *job;
    const Search *search;
    int32_t watched_count;
} Searcher;

typedef enum { IGNORED, WATCHED, STALE } Attention;

INLINE void watch(Searcher *self, int32_t row, Attention attention)
{
    const ScanScratch *scratch = &self->job->scratch;
    scratch->watched[self->watched_count] = row;
    self->watched_count += scratch->attention[row] == IGNORED;
    scratch->attention[row] = attention;
}

INLINE void watch_poor_rows(int32_t row, int count, Searcher *self)
{
    const SearchJob *job = self->job;
    const Choice is_poor = magnitudes(load_at(job->residual, row, count)) >
                           job->goal.good * load_at(job->shared.row_size, row, count);
    for (uint32_t lanes = lanes_of(is_poor); lanes != 0; lanes &= lanes - 1)
        watch(self, row + __builtin_ctz(lanes), WATCHED);
}

static void begin_trial(Searcher *self)
{
    const SearchJob *job = self->job;
    const SearchScratch *own = &job->shared;
    const size_t bytes = (size_t)job->n * sizeof(real);
    memcpy(own->trial, job->x, bytes);
    memcpy(own->changed, job->x, bytes);
    memcpy(own->trial_residual, job->residual, bytes);
    memcpy(own->trial_size, own->row_size, bytes);
    memset(job->scratch.attention, IGNORED, (size_t)job->n);
    self->watched_count = 0;
    FOR_VECTORS(0, job->n, watch_poor_rows, self);
}

/* By symmetry, the rows that hold unknown j are the columns of row j. */
INLINE void change(Searcher *self, int32_t j, double value)
{
    const Rows *rows = &self->job->a.rows;
    real *changed = self->job->shared.changed;
    if (changed[j] == (real)value)
        return;
    changed[j] = (real)value;
    watch(self, j, STALE);
    for (int64_t k = rows->start[j]; k < rows->start[j + 1]; k++)
        watch(self, rows->column[k], STALE);
}

/* As is_fading has it. */
INLINE void clear_fading(int32_t j, int count, Searcher *self, const NoiseJob *noise)
{
    const Choice fades = magnitudes(load_at(noise->x, j, count)) <
                         magnitudes(load_at(noise->previous, j, count)) / 2;
    for (uint32_t lanes = lanes_of(fades); lanes != 0; lanes &= lanes - 1)
        change(self, j + __builtin_ctz(lanes), 0);
}

static void clear_noise(Searcher *self)
{
    const MatrixView *a = &self->job->a;
    const NoiseJob noise = noise_job(self->job, self->search);
    const real *values = a->values;
    for (int32_t place = 0, count = self->watched_count; place < count; place++) {
        const int32_t row = self->job->scratch.watched[place];
        if (!may_be_noise(&noise, sizeof(real), row))
            continue;
        for (int64_t k = a->rows.start[row]; k < a->rows.start[row + 1]; k++)
            if (values[a->rows.source[k]] != 0)
                change(self, a->rows.column[k], 0);
        if (row_shift(a, row) != 0)
            change(self, row, 0);
    }
    if (noise.previous)
        FOR_VECTORS(0, self->job->n, clear_fading, self, &noise);
}

static void solve_rows(Searcher *self)
{
    const NoiseJob noise = noise_job(self->job, self->search);
    for (int32_t place = 0, count = self->watched_count; place < count; place++) {
        double value = 0;
        const int32_t unknown = solve_row(&self->job->a, sizeof(real), &noise,
                                          self->job->scratch.watched[place], &value);
        if (unknown >= 0)
            change(self, unknown, value);
    }
}

INLINE RowSum row_times(const MatrixView *a, int32_t row, const real *x)
{
    const real *values = a->values;
    RowSum sum = {0};
    for (int64_t k = a->rows.start[row]; k < a->rows.start[row + 1]; k++) {
        const int32_t column = a->rows.column[k];
        const double entry = values[a->rows.source[k]];
        sum.diagonal = column == row ? entry : sum.diagonal;
        add_term(&sum, column == row ? 0 : entry, x[column], ROUNDED_TERMS);
    }
    add_term(&sum, sum.diagonal + row_shift(a, row), x[row], ROUNDED_TERMS);
    return sum;
}

/* Returns the largest error of a watched row. */
static double measure_trial(const Searcher *self)
{
    const SearchJob *job = self->job;
    const SearchScratch *own = &job->shared;
    const real *b = job->b, *changed = own->changed;
    real *trial = own->trial, *residual = own->trial_residual, *size = own->trial_size;
    double worst = 0;
    for (int32_t place = 0; place < self->watched_count; place++) {
        const int32_t row = job->scratch.watched[place];
        if (job->scratch.attention[row] == STALE) {
            const RowSum sum = row_times(&job->a, row, changed);
            residual[row] = (real)row_residual(sum, b[row]);
            size[row] = (real)row_size(&sum, b[row], sizeof(real));
            trial[row] = changed[row];
            job->scratch.attention[row] = WATCHED;
        }
        worst = larger(worst, row_error(residual[row], size[row]));
    }
    return worst;
}
