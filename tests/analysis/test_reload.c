/* A host may open and close the shared library for each problem, as Ipopt does with a plug-in. */
#include <criterion/criterion.h>
#include <dlfcn.h>
#include <sds/sds.h>

enum { RING = 1000, LOADS = 20 }; /* more than glibc has namespaces */

#define FIND(library, name, variable)                                                              \
    __typeof__(name) *(variable);                                                                  \
    *(void **)&(variable) = dlsym(library, #name)

static void order_ring(void *library, int32_t *order)
{
    FIND(library, sds_create, create);
    FIND(library, sds_set_param, set_param);
    FIND(library, sds_analyze, analyze);
    FIND(library, sds_get_param, get_param);
    FIND(library, sds_destroy, destroy);
    int32_t rows[RING], columns[RING];
    for (int32_t i = 0; i < RING; i++) {
        rows[i] = i > 0 ? i : RING - 1;
        columns[i] = i > 0 ? i - 1 : 0;
    }
    const SDSMatrix matrix = {.size = sizeof matrix,
                              .n = RING,
                              .nnz = RING,
                              .rows = rows,
                              .columns = columns,
                              .format = SDS_TRIPLETS,
                              .index_type = SDS_INT32,
                              .value_type = SDS_FLOAT64};
    SDSSolver *solver;
    cr_assert_eq(create(&matrix, SDS_SYMMETRIC, SDS_BACKEND_CPU, NULL, &solver), SDS_OK);
    cr_assert_eq(set_param(solver, "reordering_alg", SDS_TEXT, "metis", 0), SDS_OK);
    cr_assert_eq(analyze(solver), SDS_OK);
    cr_assert_eq(get_param(solver, "perm", SDS_INT32, order, RING), SDS_OK);
    destroy(solver);
}

/* The fallback draws other random numbers, so running out of namespaces would change the order. */
Test(isolation, outlasts_many_loads_of_the_library)
{
    static int32_t orders[LOADS][RING];
    for (int32_t load = 0; load < LOADS; load++) {
        void *library = dlopen(SDS_LIBRARY, RTLD_NOW);
        cr_assert_not_null(library, "%s", dlerror());
        order_ring(library, orders[load]);
        dlclose(library);
        cr_assert_arr_eq(orders[load], orders[0], sizeof orders[0], "load %d", load);
    }
}
