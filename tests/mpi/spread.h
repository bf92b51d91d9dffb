/* A test's matrix, dealt out to the ranks. Every rank builds the same whole matrix and vectors from
 * the same seed, gives the library only its share, and judges the whole answer. */
#pragma once

#include "mpi/harness.h"
#include "support/known.h"

/* Who owns the rows and who gives triplets. In a compressed format, a row's owner gives it. */
typedef enum {
    SCATTERED, /* both at random; some entries are split between two ranks */
    LOPSIDED,  /* the same, but even ranks own nothing, and ranks 2, 5, ... give nothing */
    IN_TURN,   /* consecutive rows, without `owned_rows`; an entry comes from its row's owner */
    DEALINGS
} Dealing;

/* The zero of any field is a default. */
typedef struct {
    Setup setup; /* on the CPU */
    Dealing dealing;
    bool is_compressed;
    SDSFormat format; /* if compressed; otherwise triplets */
    SDSView view;
    SDSType index_type; /* SDS_INT32 */
    int32_t base;
    MPI_Comm comm; /* MPI_COMM_WORLD */
} Layout;

/* An entry that this rank gives: `share` times the whole matrix's entry `source`. */
typedef struct {
    int32_t row, column, source;
    double share;
} Entry;

typedef struct {
    Fixture fixture; /* the solver, the whole matrix, and this rank's values */
    MPI_Comm comm;
    int32_t *owner;             /* of every row */
    int32_t *rows, owned_count; /* this rank's */
    Entry *entries;
    SDSMatrix described; /* these two go to sds_mpi_create */
    void *owned_rows;
} Spread;

/* Makes no solver yet. */
Spread spread_deal(TestMatrix *matrix, Layout layout, Random *random);

/* Calls sds_mpi_create, and allocates nothing itself. */
SDSStatus spread_try_create(Spread *spread);

/* Deals and creates; and the same, then analyses. */
Spread spread_create(TestMatrix *matrix, Layout layout, Random *random);
Spread spread_analyze(TestMatrix *matrix, Layout layout, Random *random);

void spread_destroy(Spread *spread);

/* Copies this rank's share of the matrix's present values to where the solver reads them. */
void spread_write_values(const Spread *spread);

/* The same, then refactorizes. */
void spread_factorize(const Spread *spread);

/* `count` columns of this rank's rows, `stride` values apart. The gaps hold NaN. */
typedef struct {
    Buffer buffer;
    void *data; /* NULL on a rank that owns no rows */
    int64_t count, stride;
} Columns;

/* From columns of n values, or all NaN for NULL. */
Columns spread_columns(const Spread *spread, const double *whole, int64_t count, int64_t gap);

/* Collective. Columns of n values again. Asserts that the gaps are untouched. */
double *spread_gather(const Spread *spread, const Columns *columns);

/* These take and give whole vectors. */
double *spread_solve(const Spread *spread, const double *b, int64_t count);
double *spread_pivots(const Spread *spread);
void spread_set_signs(const Spread *spread);

/* As fixture_check and known_check. The first also asserts that `log_det` is the reference's. */
Reference spread_check(const Spread *spread, Random *random);
void spread_check_known(const Spread *spread, const Known *known);

/* Asserts that x has a backward error of a few roundings, in each of its columns. */
void assert_solves(const Spread *spread, const double *x, const double *b, int64_t count);

double get_real(SDSSolver *solver, const char *name);
void set_real(SDSSolver *solver, const char *name, double value);
