/* The steps with a solver that every command shares. */
#pragma once

#include "base/clock.h"
#include "output/report.h"
#include "system/calls.h"
#include "system/system.h"

/* The largest backward error that counts as solved. */
double acceptable_error(SDSType precision);

/* Makes a solver for the pattern, with the command line's settings. Its values come later, by
 * call_update. Destroy *solver even if this fails. */
Status create_solver(const Options *options, const SparseMatrix *matrix, SDSMemory value_memory,
                     SDSSolver **solver);

/* As check_library, but a poor solution, or none, is left for the caller to judge. */
Status check_phase(SDSStatus status);

/* Runs one phase, and times the call by the host's clock. */
Status time_on_host(SDSSolver *solver, SDSPhase phase, const SDSVectors *vectors, double *ms);

/* Also loads and saves the ordering, and times the analysis. */
Status analyze_pattern(const Options *options, const SparseMatrix *matrix, SDSSolver *solver,
                       Report *report);

/* These fill in what the analysis found, and the tuning that it used. */
Status describe_analysis(SDSSolver *solver, Report *report);
Status describe_tuning(const SDSSolver *solver, Report *report);

/* Gives the solver the system's signs, and the system the solver's deltas. */
Status exchange_signs(SDSSolver *solver, System *system, Report *report);

/* These fill in what the latest factorization found, and what the latest measured solve did. */
Status describe_factor(SDSSolver *solver, Answer *answer);
Status describe_solve(SDSSolver *solver, Answer *answer);

/* Between every knob of a solver and a struct. Reading gives no SDS_AUTOMATIC. */
Status get_knobs(SDSSolver *solver, SDSTuning *tuning);
Status set_knobs(SDSSolver *solver, const SDSTuning *tuning);

/* Reads `count` elements of 8 bytes. The members of a batch are copies here, so the first serves.
 */
Status get_first(SDSSolver *solver, const char *name, SDSType type, void *values, size_t count);

Status get_text(SDSSolver *solver, const char *name, char *text, int64_t size);
Status get_number(SDSSolver *solver, const char *name, double *value);
Status set_number(SDSSolver *solver, const char *name, double value);
