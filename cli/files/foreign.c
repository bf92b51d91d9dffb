#include "foreign.h"

#include <string.h>

#define START(bytes) bytes, sizeof(bytes) - 1
#define BINARY(kind) "this is " kind "; save it as Matrix Market"

static const struct {
    const char *start;
    size_t size;
    const char *cause;
} kinds[] = {
    {START("version https://git-lfs"), "this is a Git LFS pointer, not a matrix; run git lfs pull"},
    {START("<"), "no Matrix Market banner; this looks like HTML, as a failed download leaves"},
    {START("sds-ordering"), "this is a saved ordering; give it to --ordering"},
    /* PETSc starts with a class number, big-endian, in 32 or 64 bits. */
    {START("\0\x12\x7B\x50"), BINARY("a PETSc binary matrix")},
    {START("\0\0\0\0\0\x12\x7B\x50"), BINARY("a PETSc binary matrix")},
    {START("\0\x12\x7B\x4E"), BINARY("a PETSc binary vector")},
    {START("\0\0\0\0\0\x12\x7B\x4E"), BINARY("a PETSc binary vector")},
    {START("MATLAB 5.0 MAT"), BINARY("a MAT-file")},
    {START("MATLAB 7.3 MAT"), BINARY("a MAT-file")},
    {START("Octave-1-"), BINARY("a binary file of Octave's")},
    {START("\x93NUMPY"), BINARY("a NumPy array")},
    {START("\x89HDF"), BINARY("an HDF5 file")},
    {START("*"), "this looks like an Abaqus matrix or input file; write the matrix with "
                 "*MATRIX OUTPUT, FORMAT=COORDINATE"},
};

const char *foreign_cause(const char *start, size_t size)
{
    if (size >= 3 && memcmp(start, "***", 3) == 0) /* a number that Fortran could not fit */
        return NULL;
    for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++)
        if (size >= kinds[k].size && memcmp(start, kinds[k].start, kinds[k].size) == 0)
            return kinds[k].cause;
    return NULL;
}
