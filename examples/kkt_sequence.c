/* Writes the Newton matrices of an interior-point run, which share one pattern, to a folder:
 * K_NN.mtx for every other iteration NN. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "traffic.h"

enum { SIDE = 40, EXIT_USAGE = 2 };

static void require(bool succeeded, const char *name)
{
    if (!succeeded) {
        fprintf(stderr, "kkt_sequence: %s: %s\n", name, strerror(errno));
        exit(EXIT_FAILURE);
    }
}

static void write_matrix(const QuadraticProgram *qp, const Progress *progress)
{
    if (progress->iteration % 2 != 0)
        return;
    char name[NAME_MAX];
    snprintf(name, sizeof name, "K_%02d.mtx", progress->iteration);

    int32_t order = qp->variables + qp->constraints;
    FILE *file = fopen(name, "w");
    require(file != NULL, name);
    fputs("%%MatrixMarket matrix coordinate real symmetric\n", file);
    fprintf(file, "%d %d %d\n", order, order, qp->entries);
    for (int32_t k = 0; k < qp->entries; k++)
        fprintf(file, "%d %d %.17g\n", qp->rows[k] + 1, qp->columns[k] + 1, progress->kkt[k]);
    require(!ferror(file) && fclose(file) == 0, name);
}

static const char *write_sequence(const QuadraticProgram *qp)
{
    size_t order = (size_t)qp->variables + qp->constraints;
    double *w = calloc(2 * order, sizeof *w);
    if (!w)
        return "out of memory";
    const QPOptions options = {SDS_BACKEND_CPU, 1e-8, write_matrix};
    const char *failure = qp_solve(qp, &options, w, w + order);
    free(w);
    return failure;
}

int main(int argc, char **argv)
{
    if (argc != 2 || argv[1][0] == '-') {
        fprintf(stderr, "usage: kkt_sequence FOLDER\n");
        return EXIT_USAGE;
    }
    require(mkdir(argv[1], 0777) == 0 || errno == EEXIST, argv[1]);
    require(chdir(argv[1]) == 0, argv[1]);

    QuadraticProgram qp;
    const char *failure = traffic_create(SIDE, &qp) ? write_sequence(&qp) : "out of memory";
    traffic_free(&qp);
    if (failure)
        fprintf(stderr, "kkt_sequence: %s\n", failure);
    return failure ? EXIT_FAILURE : EXIT_SUCCESS;
}
