/* The back end that the plug-in chooses, with the emulator as the GPU. */
#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <cuda_runtime_api.h>
#include <stdlib.h>
#include <string.h>

#include "emulator.h"
#include "entry.h"
#include "support/fixture.h"

TestSuite(backend, .init = cr_redirect_stderr);

/* Analyses the 7-point stencil, counted from 1, and asserts that the log has both texts. */
static void expect_choice(const char *options, int length, int side, const char *why,
                          const char *where)
{
    const int n = length * side * side, strides[] = {1, side, side * side};
    int *starts = TEST_ARRAY(int, n + 1), *columns = TEST_ARRAY(int, 4L * n), count = 0;
    for (int i = 0; i < n; i++) {
        starts[i] = count + 1;
        columns[count++] = i + 1;
        for (int axis = 0; axis < 3; axis++)
            if (axis < 2 ? i / strides[axis] % side < side - 1 : i + strides[axis] < n)
                columns[count++] = i + strides[axis] + 1;
    }
    starts[n] = count + 1;

    setenv("SDS_IPOPT_OPTIONS", options, 1);
    unsetenv("SDS_IPOPT_DUMP");
    const MA97Control control = {.base = 1, .print_level = 1};
    MA97Info info;
    void *analysis = NULL;
    ma97_analyse_d(0, n, starts, columns, NULL, &analysis, &control, &info, NULL);
    cr_assert_eq(info.flag, MA97_FINE);
    cr_assert_eq(emulator_allocations_live() > 0, strcmp(where, "on cuda (") == 0);
    ma97_free_akeep_d(&analysis);
    cr_assert_eq(emulator_allocations_live(), 0);

    char log[4096] = "";
    fclose(stderr);
    cr_assert_gt(fread(log, 1, sizeof log - 1, cr_get_redirected_stderr()), 0);
    cr_assert(strstr(log, why) && strstr(log, where), "%s", log);
}

/* If the plug-in looked for a device, the log would say that this one cannot be used. */
Test(backend, a_small_problem_does_not_start_cuda)
{
    emulator_settings.loading_error = cudaErrorNoKernelImageForDevice;
    expect_choice("", 3, 10, "at least", "on cpu (");
    cr_assert_eq(emulator_device_uses(0), 0);
}

Test(backend, a_large_mesh_takes_the_gpu)
{
    expect_choice("threads=1", 20, 20, "auto chose cuda", "on cuda (");
}

Test(backend, a_deep_tree_stays_on_the_cpu)
{
    expect_choice("threads=1 reordering_alg=natural", 100000, 1, "auto chose cpu: ", "on cpu (");
    cr_assert_gt(emulator_allocations_made(), 0);
}

Test(backend, a_gpu_without_room_leaves_the_cpu)
{
    emulator_fail_allocation(3);
    expect_choice("threads=1", 20, 20, "cuda cannot be used", "on cpu (");
}

Test(backend, a_gpu_that_cannot_run_the_kernels_leaves_the_cpu)
{
    emulator_settings.loading_error = cudaErrorNoKernelImageForDevice;
    expect_choice("threads=1", 20, 20, "cuda cannot be used", "on cpu (");
}

Test(backend, cuda_is_taken_when_asked_for)
{
    expect_choice("backend=cuda", 3, 10, "", "on cuda (");
}

Test(backend, the_cpu_is_taken_when_asked_for)
{
    expect_choice("backend=cpu threads=1", 20, 20, "", "on cpu (");
    cr_assert_eq(emulator_device_uses(0), 0);
}
