/* The whole pattern on the root, for the ordering and for the last resort of the checks. */
#include "mpi/solver.h"

/* The ranks' entries follow each other. Messages count from the caller's base. */
static SDSStatus create_on_root(Distributed *self, SDSBackend backend, Entries *all, Whole *whole)
{
    const SDSSolver *own = self->solver;
    for (int32_t k = 0; k < all->count; k++) {
        all->row[k] += own->base;
        all->column[k] += own->base;
    }
    const SDSMatrix matrix = {.size = sizeof matrix,
                              .n = all->n,
                              .nnz = all->count,
                              .rows = all->row,
                              .columns = all->column,
                              .format = SDS_TRIPLETS,
                              .view = self->input.view,
                              .index_type = SDS_INT32,
                              .value_type = own->value_type,
                              .base = own->base};
    return sds_create(&matrix, own->structure, backend, &own->tuning, &whole->solver);
}

static SDSStatus gather_pattern(Distributed *self, SDSBackend backend, Pool *scratch, Whole *whole)
{
    const Entries *own = &self->input.entries;
    Route *route = &whole->entry_route;
    SDS_TRY(sds_route_open(route, &self->ranks, (RoutePlan){own->count, .widest = sizeof(double)}));
    Entries all = {own->n, route->far.count, POOL_ARRAY(scratch, int32_t, route->far.count),
                   POOL_ARRAY(scratch, int32_t, route->far.count)};
    SDS_TRY(agree(&self->ranks, scratch->status));
    sds_route_send(route, all.row, own->row, sizeof *all.row, NULL);
    sds_route_send(route, all.column, own->column, sizeof *all.column, NULL);
    return agree(&self->ranks, is_root(self) ? create_on_root(self, backend, &all, whole) : SDS_OK);
}

SDSStatus sds_whole_open(Distributed *self, SDSBackend backend, Whole *whole)
{
    Pool scratch = {0};
    *whole = (Whole){0};
    const SDSStatus status = gather_pattern(self, backend, &scratch, whole);
    sds_pool_free(&scratch);
    return status;
}

void sds_whole_close(Whole *whole)
{
    sds_destroy(whole->solver);
    sds_pool_free(&whole->entry_route.pool);
    sds_pool_free(&whole->row_route.pool);
    sds_pool_free(&whole->pool);
    *whole = (Whole){0};
}
