#include "pivoting/inversion.h"

#include "analysis/arrays.h"

/* The factorization in reverse: a front's Z is a full square, and it hands its children what they
 * need in place of their contribution blocks. */
typedef struct {
    const FrontTree *tree;
    const PivotedLDL *ldl;
    Pool *scratch;
    double **borders; /* by front: the lower triangle, by columns, of what it did not eliminate */
    int32_t *place;   /* of each variable in the current front */
} Inversion;

static double *entry_of(double *z, const FrontFactor *front, int64_t row, int64_t column)
{
    return z + column * front->rows + row;
}

static void set_entry(double *z, const FrontFactor *front, int64_t row, int64_t column,
                      double value)
{
    *entry_of(z, front, row, column) = *entry_of(z, front, column, row) = value;
}

/* Column j of D's inverse, on the diagonal and below it. */
static PairInverse invert_pivot(const Pivot *pivots, int32_t j)
{
    if (pivots[j].below != 0)
        return invert_pair(&pivots[j]);
    const bool is_second = j > 0 && pivots[j - 1].below != 0;
    return (PairInverse){.first = is_second ? invert_pair(&pivots[j - 1]).second
                                            : 1 / pivots[j].diagonal};
}

static void invert_front(const PivotedLDL *ldl, const FrontFactor *front, const Pivot *pivots,
                         double *z)
{
    for (int32_t j = front->eliminated - 1; j >= 0; j--) {
        const double *l = column_of_l(ldl, front, j);
        const PairInverse inverse = invert_pivot(pivots, j);
        double *column = entry_of(z, front, 0, j);
        for (int32_t i = j + 1; i < front->rows; i++)
            column[i] = i == j + 1 ? inverse.below : 0;
        for (int32_t k = j + 1; k < front->rows; k++) {
            const double *known = entry_of(z, front, 0, k), multiplier = l[k - j - 1];
            for (int32_t i = j + 1; i < front->rows; i++)
                column[i] -= known[i] * multiplier;
        }
        column[j] = inverse.first;
        for (int32_t k = j + 1; k < front->rows; k++) {
            column[j] -= column[k] * l[k - j - 1];
            *entry_of(z, front, j, k) = column[k];
        }
    }
}

static SDSStatus hand_down(const Inversion *self, int32_t index, double *z)
{
    const FrontTree *tree = self->tree;
    const FrontFactor *front = &self->ldl->fronts[index];
    for (int32_t c = tree->child_start[index]; c < tree->child_start[index + 1]; c++) {
        const FrontFactor *child = &self->ldl->fronts[tree->children[c]];
        const int32_t *variable = self->ldl->variables + child->first_row;
        const int64_t left = child->rows - child->eliminated;
        double *next = self->borders[tree->children[c]] =
            POOL_ARRAY(self->scratch, double, left *(left + 1) / 2);
        SDS_TRY(self->scratch->status);
        for (int32_t j = child->eliminated; j < child->rows; j++)
            for (int32_t i = j; i < child->rows; i++)
                *next++ = *entry_of(z, front, self->place[variable[i]], self->place[variable[j]]);
    }
    return SDS_OK;
}

static void take_border(const Inversion *self, int32_t index, double *z)
{
    const FrontFactor *front = &self->ldl->fronts[index];
    const double *next = self->borders[index];
    for (int32_t j = front->eliminated; j < front->rows; j++)
        for (int32_t i = j; i < front->rows; i++)
            set_entry(z, front, i, j, *next++);
    if (self->borders[index])
        sds_pool_release(self->scratch, self->borders[index]);
    for (int32_t i = 0; i < front->rows; i++)
        self->place[self->ldl->variables[front->first_row + i]] = i;
}

SDSStatus sds_pivoted_invert(const Executor *on, const FrontTree *tree, const PivotedLDL *ldl,
                             const FullRows *rows, const double *scale, Pool *scratch,
                             void *diagonal, void *entries)
{
    int64_t most = 0;
    for (int32_t index = 0; index < tree->count; index++)
        most = greater(most, ldl->fronts[index].rows);
    const Inversion self = {tree, ldl, scratch, POOL_ZEROS(scratch, double *, tree->count),
                            POOL_ARRAY(scratch, int32_t, ldl->n)};
    int32_t *position = POOL_ARRAY(scratch, int32_t, ldl->n);
    double *z = POOL_ARRAY(scratch, double, most *most);
    SDS_TRY(scratch->status);
    invert_permutation(ldl->order, ldl->n, position);

    for (int32_t index = tree->count - 1, first = ldl->n; index >= 0; index--) {
        const FrontFactor *front = &ldl->fronts[index];
        first -= front->eliminated;
        take_border(&self, index, z);
        invert_front(ldl, front, ldl->pivots + first, z);
        SDS_TRY(hand_down(&self, index, z));
        for (int32_t j = 0; j < front->eliminated; j++) {
            const int32_t v = ldl->order[first + j];
            const double *column = entry_of(z, front, 0, j);
            if (diagonal)
                set_value(on, diagonal, v, column[j] * scale[v] * scale[v]);
            for (int64_t e = rows->start[v]; entries && e < rows->start[v + 1]; e++) {
                const int32_t u = rows->column[e];
                if (position[u] >= first + j)
                    set_value(on, entries, rows->source[e],
                              column[self.place[u]] * scale[v] * scale[u]);
            }
        }
    }
    return SDS_OK;
}
