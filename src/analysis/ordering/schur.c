/* Orders that end with the Schur rows. */
#include <string.h>

#include "analysis/arrays.h"
#include "analysis/ordering.h"

/* Numbers the other rows from 0, and lists them in `leading`. */
static void number_leading_rows(int32_t n, SchurRows schur, int32_t *number, int32_t *leading)
{
    fill_indices(number, n, 0);
    for (int32_t k = 0; k < schur.count; k++)
        number[schur.rows[k]] = NO_INDEX;
    for (int32_t row = 0, count = 0; row < n; row++)
        if (number[row] != NO_INDEX) {
            number[row] = count;
            leading[count++] = row;
        }
}

static void copy_block(const Pattern *pattern, const int32_t *number, const int32_t *leading,
                       Pattern *block)
{
    int32_t end = block->start[0] = 0;
    for (int32_t line = 0; line < block->n; block->start[++line] = end)
        for (int32_t e = pattern->start[leading[line]]; e < pattern->start[leading[line] + 1]; e++)
            if (number[pattern->index[e]] != NO_INDEX)
                block->index[end++] = number[pattern->index[e]];
}

static SDSStatus order_leading_rows(const Pattern *pattern, SchurRows schur, const int32_t *given,
                                    const OrderingOptions *options, Pool *scratch, int32_t *order,
                                    OrderingMethod *used)
{
    int32_t *number = POOL_ARRAY(scratch, int32_t, pattern->n);
    int32_t *leading = POOL_ARRAY(scratch, int32_t, pattern->n);
    SDS_TRY(scratch->status);
    number_leading_rows(pattern->n, schur, number, leading);
    for (int32_t k = 0; given && k < pattern->n; k++)
        if (number[given[k]] != NO_INDEX)
            *order++ = given[k];
    if (given)
        return SDS_OK;

    Pattern block = {.n = pattern->n - schur.count,
                     .start = POOL_ARRAY(scratch, int32_t, (int64_t)pattern->n + 1),
                     .index = POOL_ARRAY(scratch, int32_t, pattern_entries(pattern))};
    SDS_TRY(scratch->status);
    copy_block(pattern, number, leading, &block);
    Ordering of_block;
    SDS_TRY(sds_order(&block, options, scratch, &of_block, used));
    for (int32_t k = 0; k < block.n; k++)
        order[k] = leading[of_block.order[k]];
    return SDS_OK;
}

SDSStatus sds_order_with_schur_rows(const Pattern *pattern, SchurRows schur, const int32_t *given,
                                    const OrderingOptions *options, Pool *pool, Ordering *ordering,
                                    OrderingMethod *used)
{
    *ordering = (Ordering){POOL_ARRAY(pool, int32_t, pattern->n), .schur_rows = schur.count};
    SDS_TRY(pool->status);
    memcpy(ordering->order + pattern->n - schur.count, schur.rows,
           (size_t)schur.count * sizeof *schur.rows);
    Pool scratch = {0};
    const SDSStatus status =
        order_leading_rows(pattern, schur, given, options, &scratch, ordering->order, used);
    sds_pool_free(&scratch);
    return status;
}
