/* The steps with a solver that every command shares. */
#pragma once

#include "base/clock.h"
#include "output/report.h"
#include "system/system.h"

/* How far to refine. */
typedef struct {
    int64_t steps;
    double tolerance;
} Refinement;

/* The largest backward error that counts as solved. */
double acceptable_error(SDSType precision);

/* Makes a solver for the pattern, with `refinement` and then the command line's settings.
 * Its values come later, by sds_update. Destroy *solver even if this fails. */
Status create_solver(const Options *options, const SparseMatrix *matrix, SDSMemory value_memory,
                     Refinement refinement, SDSSolver **solver);

/* Runs one phase, and times the call by the host's clock. */
Status time_on_host(SDSSolver *solver, SDSPhase phase, const SDSVectors *vectors, double *ms);

/* Also loads and saves the ordering, and times the analysis. */
Status analyze_pattern(const Options *options, const SparseMatrix *matrix, SDSSolver *solver,
                       Report *report);

/* These fill in what the analysis found, and the tuning that it used. */
Status describe_analysis(SDSSolver *solver, Report *report);
Status describe_tuning(const SDSSolver *solver, Report *report);

/* Gives the solver the system's signs, inferred if need be, and the system the solver's deltas. */
Status exchange_signs(SDSSolver *solver, System *system, Report *report);

/* Fills in the method, and what the latest factorization found. */
Status describe_factor(SDSSolver *solver, Attempt *attempt);

/* A solve whose refinement may miss its tolerance: the caller judges x. */
Status solve_refined(SDSSolver *solver, void *x, const void *b, int32_t count, Attempt *attempt);

Status get_refinement(SDSSolver *solver, Refinement *refinement);
Status set_refinement(SDSSolver *solver, Refinement refinement);

/* Between every knob of a solver and a struct. Reading gives no SDS_AUTOMATIC. */
Status get_knobs(SDSSolver *solver, SDSTuning *tuning);
Status set_knobs(SDSSolver *solver, const SDSTuning *tuning);

Status get_text(SDSSolver *solver, const char *name, char *text, int64_t size);
Status set_number(SDSSolver *solver, const char *name, double value);
