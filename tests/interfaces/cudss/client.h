/* A client of cuDSS, with small dense systems whose solutions are known. */
#pragma once

#include <criterion/criterion.h>

#include "abi.h"
#include "support/device.h"

#define OK(call) cr_assert_eq(call, CUDSS_STATUS_SUCCESS)
#define SET(name, type, value)                                                                     \
    OK(cudssConfigSet(client.config, CUDSS_CONFIG_##name, &(type){value}, sizeof(type)))
#define GET(name, variable)                                                                        \
    OK(cudssDataGet(client.handle, client.data, CUDSS_DATA_##name, &(variable),                    \
                    sizeof(__typeof__(variable)), &(size_t){0}))
#define PUT(name, variable)                                                                        \
    OK(cudssDataSet(client.handle, client.data, CUDSS_DATA_##name, &(variable), sizeof(variable)))

enum { N = 4, ENTRIES = N * N, MOST_MEMBERS = 3, MOST_COLUMNS = 2, LD = N + 1 };

/* How the system is stored. The zeros are the usual choices. */
typedef struct {
    cudssMatrixType_t type;
    cudssMatrixViewType_t view;
    cudssIndexBase_t base;
    bool is_float, has_wide_indices, matrix_on_host, vectors_on_host, is_padded;
    int columns; /* 0 for one */
} Form;

extern struct Client {
    cudssHandle_t handle;
    cudssConfig_t config;
    cudssData_t data;
    cudssMatrix_t a, x, b;
    void *stream, *starts, *indices, *values, *x_values, *b_values;
    Form form;
    int ld;
} client;

/* Each times (1, 2, 3, 4) gives its right-hand side. The second needs pivoting, and has the inertia
 * (2, 2). The third is singular. */
extern const double definite[ENTRIES], saddle[ENTRIES], singular[ENTRIES];
extern const double definite_b[N], saddle_b[N], solution[N];

void open_client(void);
void close_client(void);
#define CLIENT_SUITE(name) TestSuite(name, .init = open_client, .fini = close_client)

/* Stores all the entries, with NaN where the view must not look. */
void describe(Form form);
void load_matrix(int member, const double *dense);
void load_b(int column, const double *b);
void store_reals(void *to, int first, const double *values, int count);
void fetch_reals(double *values, const void *from, int first, int count);
cudssStatus_t execute(int phases);
int info(void);
void expect_x(int column, const double *wanted, double tolerance);
void expect_nan(int column);
