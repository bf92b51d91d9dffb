/* Checks of a call's arguments, and of its place in the order of calls.
 * `action` names the caller's request, as in "sds_solve". */
#pragma once

#include "api/solver.h"

static inline SDSStatus require_pointer(const void *pointer, const char *name)
{
    return pointer ? SDS_OK : sds_fail(SDS_ERROR_ARGUMENT, "%s is NULL", name);
}

static inline SDSStatus require_one_process(const SDSSolver *solver, const char *action)
{
    return !solver->distribution
               ? SDS_OK
               : sds_fail(SDS_ERROR_NOT_SUPPORTED, "%s is not supported over MPI", action);
}

/* The caller's struct must reach at least to `least` bytes. */
SDSStatus sds_require_size(const void *given, const char *name, const char *type, size_t least);

/* Copies as much of a caller's struct as both it and we know, and clears the rest. */
void sds_import_struct(void *copy, size_t copy_size, const void *given);

/* Copies the struct, and checks all but its arrays. */
SDSStatus sds_import_matrix(const SDSMatrix *given, SDSStructure structure, SDSMatrix *matrix);

/* Fails for what is no phase. */
SDSStatus sds_name_phase(SDSPhase phase, const char **name);

/* An array that is not empty must be there, in the memory that the caller named. */
SDSStatus sds_require_array(const SDSSolver *solver, const void *array, const char *name,
                            SDSMemory memory);

SDSStatus sds_require_analysis(const SDSSolver *solver, const char *action);
SDSStatus sds_require_factor(const SDSSolver *solver, const char *action);

/* For a call that waits or allocates. */
SDSStatus sds_require_no_capture(const SDSSolver *solver, const char *action);

/* The analysis must have been made for the present `schur_rows`. */
SDSStatus sds_require_same_schur_rows(const SDSSolver *solver);

/* The same, for a call that needs the factor of the whole matrix. `instead` ends the message. */
SDSStatus sds_require_no_schur_rows(const SDSSolver *solver, const char *action,
                                    const char *instead);
