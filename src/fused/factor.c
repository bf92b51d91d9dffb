#include "fused/factor.h"

static int32_t group_size(const Pass *factorization)
{
    return (int32_t)greater(factorization->interleaved, 1);
}

static int64_t padded_members(const Pass *factorization)
{
    const int32_t group = group_size(factorization);
    return (int64_t)blocks_of(factorization->on->members, group) * group;
}

double sds_fused_values(const Pass *factorization)
{
    return (double)factorization->factor_values * (double)padded_members(factorization);
}

SDSStatus sds_fused_open(FusedFactor *fused, const FactorMethods *methods, Workspace *work,
                         FactorRecord *record)
{
    const Pass *pass = work->passes[PASS_FACTORIZATION];
    const Executor *on = pass->on;
    Factor *factor = &fused->factor;
    *factor = (Factor){methods,
                       on,
                       pass->tree->order,
                       record,
                       eliminated_columns(pass->tree),
                       .pool.space = on->space};
    factor->pivots = new_for_members(on, &factor->pool, on->n);
    fused->lower = sds_pool_array(&factor->pool, pass->factor_values,
                                  real_bytes(on->value_type) * (size_t)padded_members(pass));
    fused->work = work;
    return factor->pool.status;
}

void sds_fused_share(FusedFactor *first, int32_t member)
{
    const Pass *pass = first->work->passes[PASS_FACTORIZATION];
    const Executor *on = pass->on;
    const int32_t lane = member % group_size(pass);
    FusedFactor *own = &first[member];
    own->factor = first->factor;
    own->factor.pool = (Pool){0};
    own->factor.record += member;
    own->factor.pivots = column_of(on, first->factor.pivots, on->n, member);
    own->factor.scale = part_of(on, first->factor.scale, on->n, member);
    own->member = member;
    own->lower = column_of(on, first->lower, 1, (member - lane) * pass->factor_values + lane);
    own->work = first->work;
}

/* A factor's arrays on the host. */
typedef struct {
    const Pass *pass;
    const void *lower, *pivots, *scale;
    double *column; /* scratch */
} HostView;

static double scale_of(const HostView *view, int32_t k)
{
    return view->scale ? value_at(view->pass->on, view->scale, view->pass->tree->order[k]) : 1;
}

static void copy_column(const HostView *view, int32_t front, int32_t j, int64_t place,
                        const FactorCopy *copy)
{
    const FrontTree *tree = view->pass->tree;
    const int32_t k = tree->first_pivot[front] + j;
    const int32_t end = front_rows(tree, front);
    for (int32_t i = j; copy->row && i < end; i++)
        copy->row[place + i - j] = row_at(tree, front, i);
    if (!copy->value)
        return;
    copy->value[place] = 1;
    view->pass->methods->read_column(view->pass, view->lower, front, j, view->column);
    for (int32_t i = j + 1; i < end; i++)
        copy->value[place + i - j] =
            view->column[i] * (scale_of(view, k) / scale_of(view, row_at(tree, front, i)));
}

static SDSStatus copy_factor(const FusedFactor *fused, const FactorCopy *copy, Pool *scratch)
{
    const Factor *factor = &fused->factor;
    const Executor *on = factor->on;
    const Pass *pass = fused->work->passes[PASS_FACTORIZATION];
    const FrontTree *tree = pass->tree;
    HostView view = {.pass = pass};
    if (copy->value || copy->d) {
        const size_t bytes = real_bytes(on->value_type);
        view.lower = reach_from_host(on, scratch, fused->lower,
                                     copy->value ? pass->factor_values : 0, bytes);
        view.pivots = reach_from_host(on, scratch, factor->pivots, factor->eliminated, bytes);
        view.scale =
            reach_from_host(on, scratch, factor->is_scaled ? factor->scale : NULL, on->n, bytes);
        view.column = POOL_ARRAY(scratch, double, on->n);
        SDS_TRY(scratch->status);
    }
    for (int32_t k = 0; copy->d && k < factor->eliminated; k++) {
        copy->d[k] = value_at(on, view.pivots, k) / scale_of(&view, k) / scale_of(&view, k);
        copy->d[(int64_t)on->n + k] = 0;
    }
    int64_t place = 0;
    for (int32_t front = 0; front < tree->count && !is_schur_front(tree, front); front++)
        for (int32_t j = 0; j < front_pivots(tree, front); j++) {
            if (copy->start)
                copy->start[tree->first_pivot[front] + j] = place;
            copy_column(&view, front, j, place, copy);
            place += front_rows(tree, front) - j;
        }
    end_with_identity(copy, factor->eliminated, on->n, place);
    return SDS_OK;
}

SDSStatus sds_fused_copy(const Factor *factor, const FactorCopy *copy)
{
    Pool scratch = {0};
    const SDSStatus status = copy_factor((const FusedFactor *)factor, copy, &scratch);
    sds_pool_free(&scratch);
    return status;
}
