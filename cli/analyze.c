/* sds analyze */
#include "commands.h"
#include "system/session.h"

static Status analyze(const Options *options, SparseMatrix *matrix, SDSSolver **solver)
{
    Report report = empty_report(options->matrices[0]);
    FileError error;
    const double start = now_ms();
    TRY(check_file(read_pattern(report.path, matrix, &error), &error));
    report.ms.read = now_ms() - start;
    TRY(create_solver(options, matrix, SDS_HOST, solver));
    TRY(analyze_pattern(options, matrix, *solver, &report));
    TRY(describe_analysis(*solver, &report));
    TRY(describe_tuning(*solver, &report));
    print_report(&report, options->json);
    return STATUS_OK;
}

Status run_analyze(const Options *options)
{
    SparseMatrix matrix = {0};
    SDSSolver *solver = NULL;
    const Status status = analyze(options, &matrix, &solver);
    call_destroy(solver);
    free_matrix(&matrix);
    return status;
}
