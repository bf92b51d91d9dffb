/* How the public calls reach a solver that is spread over ranks, in a library of its own.
 *
 * The SDSSolver then has no analysis. It holds the settings, the back end, and an empty pattern of
 * the order of the rank's own rows. */
#pragma once

#include <sds/sds.h>

/* The arguments of sds_set_param or sds_get_param, and what that call does on one process. */
typedef struct ParameterCall {
    const char *name;
    SDSType type;
    void *values;
    int64_t count;
    SDSStatus (*run)(SDSSolver *solver, const struct ParameterCall *call);
} ParameterCall;

typedef struct {
    int32_t n, ranks;                   /* of the whole */
    const struct Parameter *parameters; /* these replace the usual ones; the last has no name */
    SDSStatus (*execute)(SDSSolver *solver, SDSPhase phase, const SDSVectors *vectors);
    SDSStatus (*multiply)(SDSSolver *solver, double alpha, const SDSVectors *vectors);
    SDSStatus (*update)(SDSSolver *solver, const void *values);
    SDSStatus (*set_param)(SDSSolver *solver, const ParameterCall *call);
    SDSStatus (*get_param)(SDSSolver *solver, const ParameterCall *call);
    SDSStatus (*read_outcome)(const SDSSolver *solver, const char *action, SDSOutcome *outcome);
    void (*destroy)(SDSSolver *solver); /* all but the SDSSolver itself */
} Distribution;
