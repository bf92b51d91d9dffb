/* The solver is spread over the ranks, and this is rank 0. The ranks keep its handle. */
#include "system/calls.h"

#include <string.h>

#include "mpi/requests.h"

const bool solver_is_distributed = true;

static const void *current_values;

static Status ask_and_check(Request *request)
{
    Reply reply;
    TRY(ask(request, &reply));
    return check_library(reply.call.status);
}

Status call_create(const SDSMatrix *pattern, SDSStructure structure, SDSBackend backend,
                   const SDSTuning *tuning, SDSSolver **solver)
{
    Reply reply;
    TRY(ask(&(Request){CREATE, .create = {*pattern, structure, backend, *tuning}}, &reply));
    *solver = reply.solver;
    return check_library(reply.call.status);
}

void call_destroy(SDSSolver *solver)
{
    (void)solver;
    ask_and_check(&(Request){.kind = DESTROY});
}

/* A name that is cut short is still no parameter's. */
Status call_set_param(SDSSolver *solver, const char *name, SDSType type, const void *values,
                      int32_t count)
{
    (void)solver;
    if (type == SDS_TEXT)
        count = (int32_t)strlen(values) + 1;
    Request request = {SET_PARAM, .set = {"", type, values, count}};
    snprintf(request.set.name, sizeof request.set.name, "%s", name);
    return ask_and_check(&request);
}

Status call_get_perm(SDSSolver *solver, int32_t *order, int32_t n)
{
    (void)solver, (void)n;
    return ask_and_check(&(Request){GET_PERM, .perm = order});
}

Status call_update(SDSSolver *solver, const void *values)
{
    (void)solver;
    current_values = values;
    return STATUS_OK;
}

Status call_execute(SDSSolver *solver, SDSPhase phase, const SDSVectors *vectors,
                    Execution *execution)
{
    (void)solver;
    Request request = {EXECUTE, .execute = {phase, current_values, {0}}};
    if (vectors)
        request.execute.vectors = *vectors;
    Reply reply;
    TRY(ask(&request, &reply));
    *execution = reply.call;
    return STATUS_OK;
}
