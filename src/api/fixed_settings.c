#include "api/fixed_settings.h"

#include <strings.h>

enum { MOST_SPELLINGS = 4 };

typedef struct {
    const char *spellings[MOST_SPELLINGS]; /* the first is read back */
    const char *reason;
} Fixed;

static Fixed pivot_type_of(const SDSSolver *solver)
{
    if (solver->structure == SDS_SPD)
        return (Fixed){{"N", "none", "A", "auto"}, "SDS_SPD needs no pivoting"};
    if (solver->settings.checked && solver->settings.check_steps == 0)
        return (Fixed){{"A", "auto"}, "a checked solver pivots where it must"};
    return (Fixed){{"N", "none"}, "only SDS_INDEFINITE or checked, without check_steps, can pivot"};
}

static Fixed fixed_value(const Access *access)
{
    const char *name = access->parameter->name;
    if (strcmp(name, "matching_alg") == 0)
        return (Fixed){{"default", "none", "0"}, "the analysis uses no matching"};
    if (strcmp(name, "solve_mode") == 0)
        return (Fixed){{"0"}, "A is real and symmetric, so it is its own transpose"};
    if (strcmp(name, "pivot_pairs") == 0)
        return (Fixed){{"none"}, "the analysis pairs no rows"};
    if (strcmp(name, "pivot_type") == 0)
        return pivot_type_of(access->solver);
    const char *reason = "the factor has the type of the values";
    return access->solver->value_type == SDS_FLOAT32
               ? (Fixed){{"Float32", "float", "default"}, reason}
               : (Fixed){{"Float64", "double", "default"}, reason};
}

SDSStatus sds_read_fixed(const Access *access)
{
    return give_text(access, fixed_value(access).spellings[0]);
}

SDSStatus sds_write_fixed(const Access *access)
{
    const Fixed fixed = fixed_value(access);
    for (int32_t k = 0; k < MOST_SPELLINGS && fixed.spellings[k]; k++)
        if (strcasecmp(given_text(access), fixed.spellings[k]) == 0)
            return SDS_OK;
    return sds_fail(SDS_ERROR_NOT_SUPPORTED, "%s is \"%.64s\", but only %s is supported: %s",
                    access->parameter->name, given_text(access), fixed.spellings[0], fixed.reason);
}
