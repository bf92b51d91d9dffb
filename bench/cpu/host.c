#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "platform.h"

static double resident_at_start;

/* A field of /proc/self/status, such as "VmRSS:". */
static double resident_megabytes(const char *field)
{
    char line[256];
    double megabytes = 0;
    FILE *file = fopen("/proc/self/status", "r");
    while (file && fgets(line, sizeof line, file))
        if (strncmp(line, field, strlen(field)) == 0)
            megabytes = strtod(line + strlen(field), NULL) / 1024;
    if (file)
        fclose(file);
    return megabytes;
}

/* Makes the peak forget the reading of the file. */
void platform_open(const Problem *problem)
{
    (void)problem;
    malloc_trim(0);
    FILE *file = fopen("/proc/self/clear_refs", "w");
    if (file) {
        fputs("5", file);
        fclose(file);
    }
    resident_at_start = resident_megabytes("VmRSS:");
}

double platform_megabytes(void)
{
    return resident_megabytes("VmHWM:") - resident_at_start;
}

bool platform_step(double *x, double *b, double *factorization, double *solve)
{
    solver_take_values();
    const double start = now_ms();
    if (!solver_factorize())
        return false;
    *factorization = now_ms() - start;
    const bool solved = solver_solve(x, b);
    *solve = now_ms() - start - *factorization;
    return solved;
}
