/* The isolation holds for the METIS of odd_metis.c. */
#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <signal.h>
#include <stdlib.h>

#include "analysis/ordering.h"
#include "analysis/ordering/isolation.h"
#include "support/fixture.h"

static int end_as_told(const Metis *metis, void *ending)
{
    return metis->node_nd(ending, NULL, NULL, NULL, NULL, NULL, NULL);
}

Test(isolation, holds_a_metis_without_libm, .init = cr_redirect_stdout)
{
    cr_assert_eq(METIS_NodeND(NULL, NULL, NULL, NULL, NULL, NULL, NULL), 0, "this is the real one");
    cr_redirect_stderr();
    srandom(7);
    const long next = random();
    srandom(7);

    ASSERT_OK(sds_metis_call(NULL, end_as_told, &(int){0}));
    cr_assert_str_eq(sds_metis_mode(), "private");
    for (int ending = 1; ending <= 3; ending++)
        ASSERT_FAILS(sds_metis_call(NULL, end_as_told, &ending), SDS_ERROR_INTERNAL, "METIS");

    cr_assert_eq(random(), next);
    cr_assert_eq(signal(SIGTERM, SIG_DFL), SIG_DFL);
    fflush(stdout);
    cr_assert_stdout_eq_str("");
    cr_assert_stderr_eq_str("");
}
