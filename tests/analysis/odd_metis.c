/* Stands for a METIS that is built otherwise than Debian's. Like conda-forge's 5.2.1, it calls libm
 * without linking it. Nor does it show that it draws from `rand`, so its calls must take turns. */
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static void on_signal(int number)
{
    (void)number;
}

/* The test passes null for the other arguments. */
int METIS_NodeND(const int *ending)
{
    if (!ending)
        return 0;
    srand(1);
    signal(SIGTERM, on_signal);
    double *number = calloc(1, sizeof *number);
    *number = log(2.0 + rand()); /* NOLINT(cert-msc30-c,cert-msc50-cpp): as METIS does */
    printf("%g\n", *number);
    fputs("a complaint\n", stderr);
    perror("another");
    if (*ending == 1)
        exit(1);
    if (*ending == 2)
        raise(SIGABRT);
    if (*ending == 3)
        abort();
    free(number);
    return 1;
}
