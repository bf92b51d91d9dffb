#include "client.h"

#include <math.h>
#include <stdlib.h>

struct Client client;

const double definite[] = {4, 2, 0, 2, 2, 10, 3, 1, 0, 3, 5, 2, 2, 1, 2, 18};
const double saddle[] = {0, 0, 1, 2, 0, 0, 3, 1, 1, 3, 0, 0, 2, 1, 0, 0};
const double singular[] = {1, 1, 0, 0, 1, 1, 0, 0, 0, 0, 2, 0, 0, 0, 0, -1};
const double definite_b[] = {16, 35, 29, 82}, saddle_b[] = {11, 13, 7, 4};
const double solution[] = {1, 2, 3, 4};

static void *allocate(bool on_host, size_t count)
{
    return on_host ? malloc(count * sizeof(double)) : device_allocate(count * sizeof(double));
}

static void release(bool on_host, void *memory)
{
    (on_host ? free : device_free)(memory);
}

static void forget_system(void)
{
    if (!client.a)
        return;
    OK(cudssMatrixDestroy(client.a));
    OK(cudssMatrixDestroy(client.x));
    OK(cudssMatrixDestroy(client.b));
    release(client.form.matrix_on_host, client.starts);
    release(client.form.matrix_on_host, client.indices);
    release(client.form.matrix_on_host, client.values);
    release(client.form.vectors_on_host, client.x_values);
    release(client.form.vectors_on_host, client.b_values);
}

void open_client(void)
{
    if (!device_exists())
        cr_skip_test("no CUDA device");
    OK(cudssCreate(&client.handle));
    OK(cudssSetStream(client.handle, client.stream = stream_create()));
    OK(cudssConfigCreate(&client.config));
    OK(cudssDataCreate(client.handle, &client.data));
}

void close_client(void)
{
    if (!client.handle)
        return;
    stream_wait(client.stream);
    forget_system();
    if (client.data)
        OK(cudssDataDestroy(client.handle, client.data));
    OK(cudssConfigDestroy(client.config));
    OK(cudssDestroy(client.handle));
    stream_destroy(client.stream);
}

static void store_integers(void *to, int count, int factor, int modulus)
{
    int32_t narrow[ENTRIES];
    int64_t wide[ENTRIES];
    for (int k = 0; k < count; k++)
        wide[k] = narrow[k] = k * factor % modulus + (int)client.form.base;
    if (client.form.has_wide_indices)
        device_copy(to, wide, count * sizeof *wide);
    else
        device_copy(to, narrow, count * sizeof *narrow);
}

void describe(Form form)
{
    forget_system();
    form.columns += form.columns == 0;
    client.form = form;
    client.ld = form.is_padded ? LD : N;
    client.starts = allocate(form.matrix_on_host, N + 1);
    client.indices = allocate(form.matrix_on_host, ENTRIES);
    client.values = allocate(form.matrix_on_host, (size_t)ENTRIES * MOST_MEMBERS);
    client.x_values = allocate(form.vectors_on_host, (size_t)LD * MOST_COLUMNS * MOST_MEMBERS);
    client.b_values = allocate(form.vectors_on_host, (size_t)LD * MOST_COLUMNS * MOST_MEMBERS);
    store_integers(client.starts, N + 1, N, ENTRIES + 1);
    store_integers(client.indices, ENTRIES, 1, N);
    const ElementType index = form.has_wide_indices ? CUDA_R_64I : CUDA_R_32I,
                      real = form.is_float ? CUDA_R_32F : CUDA_R_64F;
    OK(cudssMatrixCreateCsr(&client.a, N, N, ENTRIES, client.starts, NULL, client.indices,
                            client.values, SINCE_8(index, ) index, real, form.type, form.view,
                            form.base));
    OK(cudssMatrixCreateDn(&client.x, N, form.columns, client.ld, client.x_values, real,
                           CUDSS_LAYOUT_COL_MAJOR));
    OK(cudssMatrixCreateDn(&client.b, N, form.columns, client.ld, client.b_values, real,
                           CUDSS_LAYOUT_COL_MAJOR));
}

void store_reals(void *to, int first, const double *values, int count)
{
    for (int k = 0; k < count; k++)
        if (client.form.is_float)
            device_copy((float *)to + first + k, &(float){(float)values[k]}, sizeof(float));
        else
            device_copy((double *)to + first + k, &values[k], sizeof(double));
}

void fetch_reals(double *values, const void *from, int first, int count)
{
    for (int k = 0; k < count; k++)
        if (client.form.is_float) {
            float narrow = 0;
            device_copy(&narrow, (const float *)from + first + k, sizeof narrow);
            values[k] = narrow;
        } else {
            device_copy(&values[k], (const double *)from + first + k, sizeof(double));
        }
}

void load_matrix(int member, const double *dense)
{
    double values[ENTRIES];
    for (int k = 0; k < ENTRIES; k++) {
        const bool is_ignored = (client.form.view == CUDSS_MVIEW_LOWER && k % N > k / N) ||
                                (client.form.view == CUDSS_MVIEW_UPPER && k % N < k / N);
        values[k] = is_ignored ? NAN : dense[k];
    }
    store_reals(client.values, member * ENTRIES, values, ENTRIES);
}

void load_b(int column, const double *b)
{
    store_reals(client.b_values, column * client.ld, b, N);
}

cudssStatus_t execute(int phases)
{
    return cudssExecute(client.handle, phases, client.config, client.data, client.a, client.x,
                        client.b);
}

int info(void)
{
    int value = -99;
    GET(INFO, value);
    return value;
}

void expect_x(int column, const double *wanted, double tolerance)
{
    double x[N];
    fetch_reals(x, client.x_values, column * client.ld, N);
    for (int row = 0; row < N; row++)
        cr_assert(fabs(x[row] - wanted[row]) <= tolerance, "x(%d, %d) is %.17g, not %.17g", row,
                  column, x[row], wanted[row]);
}

void expect_nan(int column)
{
    double x[N];
    fetch_reals(x, client.x_values, column * client.ld, N);
    for (int row = 0; row < N; row++)
        cr_assert(isnan(x[row]), "x(%d, %d) is %g", row, column, x[row]);
}
