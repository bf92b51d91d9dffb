/* A parameter or result that has a name. SDSTuning's fields have a table of their own. */
#pragma once

#include "api/solver.h"
#include "api/value.h"

/* Lengths that depend on the solver. Over MPI, n counts the rank's own rows, and the last all. */
enum {
    N_VALUES = -1,
    N_OFFSETS = -2,
    TWICE_N = -3,
    L_ENTRIES = -4,
    SCHUR_ROWS = -5,
    ALL_ROWS = -6
};

typedef struct Parameter Parameter;

/* A parameter's values in its own type; for SDS_TEXT, `data` holds a `const char *`. */
typedef struct {
    const Parameter *parameter;
    SDSSolver *solver;
    void *data;     /* when setting an array, NULL returns it to its default */
    int64_t count;  /* of the values that are given, or that a member has */
    int32_t member; /* when reading a value of each: they come in turn */
} Access;

struct Parameter {
    const char *name;
    SDSType type;
    int32_t length;
    SDSStatus (*read)(const Access *access);
    SDSStatus (*write)(const Access *access); /* NULL for a result */
    size_t offset;                            /* for those that several parameters share */
    double most;                              /* of a number in Settings; the least is 0 */
    bool is_of_each;                          /* member of the batch, which has `length` values */
    const char *help;
};

static inline SDSStatus give_integer(const Access *access, int64_t value)
{
    *(int64_t *)access->data = value;
    return SDS_OK;
}

static inline SDSStatus give_text(const Access *access, const char *text)
{
    *(const char **)access->data = text;
    return SDS_OK;
}

static inline SDSStatus give_check(const Access *access, int64_t check)
{
    return give_text(access, check == SDS_CONFIRMED    ? "confirmed"
                             : check == SDS_BORDERLINE ? "borderline"
                                                       : "unchecked");
}

static inline const char *given_text(const Access *access)
{
    return *(const char **)access->data;
}

/* Gives the parameter's place in a struct. */
static inline SDSStatus give_field(const Access *access, const void *from)
{
    const Parameter *parameter = access->parameter;
    memcpy(access->data, (const char *)from + parameter->offset,
           (size_t)parameter->length * sds_type_bytes(parameter->type));
    return SDS_OK;
}

/* Counted from the caller's base. `indices` may be the access's own data. */
static inline SDSStatus give_indices(const Access *access, const int32_t *indices, int64_t count)
{
    int32_t *data = access->data;
    for (int64_t k = 0; k < count; k++)
        data[k] = indices[k] + access->solver->base;
    return SDS_OK;
}
