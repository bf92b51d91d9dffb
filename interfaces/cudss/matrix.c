/* Descriptions of the client's matrices. A phase reads their arrays only when it runs. */
#include <stdlib.h>

#include "objects.h"

/* Stores a field where the argument of that name points, unless it is NULL. */
#define GIVE(field) (void)((field) && (*(field) = matrix->field, true))
#define GIVE_TYPE(field) (void)((field) && (*(field) = (ElementType)matrix->field, true))

static cudssStatus_t create(cudssMatrix_t *matrix, struct cudssMatrix described)
{
    REQUIRE(matrix);
    if (described.rows < 0 || described.columns < 0 || described.nnz < 0)
        return FAIL(INVALID_VALUE, "the matrix has a negative size");
    TRY(host_allocate(matrix, 1, sizeof **matrix));
    **matrix = described;
    return CUDSS_STATUS_SUCCESS;
}

static cudssStatus_t require_format(cudssMatrix_t matrix, int format)
{
    REQUIRE(matrix);
    return matrix->format == format ? CUDSS_STATUS_SUCCESS
                                    : FAIL(INVALID_VALUE, "the matrix is not %s",
                                           format == CUDSS_MFORMAT_CSR ? "sparse" : "dense");
}

cudssStatus_t cudssMatrixCreateDn(cudssMatrix_t *matrix, int64_t rows, int64_t columns, int64_t ld,
                                  IN void *values, ElementType value_type, cudssLayout_t layout)
{
    ENTER();
    if (ld < (layout == CUDSS_LAYOUT_COL_MAJOR ? rows : columns))
        return FAIL(INVALID_VALUE, "the leading dimension is too small for the matrix");
    return create(matrix,
                  (struct cudssMatrix){CUDSS_MFORMAT_DENSE, rows, columns, (void *)values,
                                       (cudaDataType_t)value_type, .ld = ld, .layout = layout});
}

cudssStatus_t cudssMatrixCreateCsr(cudssMatrix_t *matrix, int64_t rows, int64_t columns,
                                   int64_t nnz, IN void *starts, IN void *ends, IN void *indices,
                                   IN void *values,
                                   SINCE_8(ElementType offset_type, ) ElementType index_type,
                                   ElementType value_type, cudssMatrixType_t type,
                                   cudssMatrixViewType_t view, cudssIndexBase_t base)
{
    ENTER();
#if ABI < 8
    const ElementType offset_type = index_type;
#endif
    const cudaDataType_t types[] = {(cudaDataType_t)offset_type, (cudaDataType_t)index_type};
    for (int k = 0; k < 2; k++)
        if (types[k] != CUDA_R_32I && types[k] != CUDA_R_64I)
            return FAIL(NOT_SUPPORTED, "offsets and indices must be CUDA_R_32I or CUDA_R_64I");
    if ((unsigned)type > CUDSS_MTYPE_HPD || (unsigned)view > CUDSS_MVIEW_UPPER ||
        (unsigned)base > CUDSS_BASE_ONE)
        return FAIL(INVALID_VALUE, "the matrix's type %d, view %d or base %d does not exist",
                    (int)type, (int)view, (int)base);
    return create(matrix, (struct cudssMatrix){CUDSS_MFORMAT_CSR, rows, columns, (void *)values,
                                               (cudaDataType_t)value_type, .nnz = nnz,
                                               (void *)starts, (void *)ends, (void *)indices,
                                               types[0], types[1], type, view, base});
}

cudssStatus_t cudssMatrixDestroy(cudssMatrix_t matrix)
{
    free(matrix);
    return CUDSS_STATUS_SUCCESS;
}

cudssStatus_t cudssMatrixGetFormat(cudssMatrix_t matrix, int *format)
{
    ENTER();
    REQUIRE(matrix);
    GIVE(format);
    return CUDSS_STATUS_SUCCESS;
}

cudssStatus_t cudssMatrixGetDn(cudssMatrix_t matrix, int64_t *rows, int64_t *columns, int64_t *ld,
                               void **values, ElementType *value_type, cudssLayout_t *layout)
{
    ENTER();
    TRY(require_format(matrix, CUDSS_MFORMAT_DENSE));
    GIVE(rows), GIVE(columns), GIVE(ld), GIVE(values);
    GIVE_TYPE(value_type), GIVE(layout);
    return CUDSS_STATUS_SUCCESS;
}

cudssStatus_t cudssMatrixGetCsr(cudssMatrix_t matrix, int64_t *rows, int64_t *columns, int64_t *nnz,
                                void **starts, void **ends, void **indices, void **values,
                                SINCE_8(ElementType *offset_type, ) ElementType *index_type,
                                ElementType *value_type, cudssMatrixType_t *type,
                                cudssMatrixViewType_t *view, cudssIndexBase_t *base)
{
    ENTER();
    TRY(require_format(matrix, CUDSS_MFORMAT_CSR));
    GIVE(rows), GIVE(columns), GIVE(nnz);
    GIVE(starts), GIVE(ends), GIVE(indices), GIVE(values);
    SINCE_8(GIVE_TYPE(offset_type);)
    GIVE_TYPE(index_type), GIVE_TYPE(value_type);
    GIVE(type), GIVE(view), GIVE(base);
    return CUDSS_STATUS_SUCCESS;
}

cudssStatus_t cudssMatrixSetValues(cudssMatrix_t matrix, IN void *values)
{
    ENTER();
    REQUIRE(matrix);
    matrix->values = (void *)values;
    return CUDSS_STATUS_SUCCESS;
}

cudssStatus_t cudssMatrixSetCsrPointers(cudssMatrix_t matrix, IN void *starts, IN void *ends,
                                        IN void *indices, IN void *values)
{
    ENTER();
    TRY(require_format(matrix, CUDSS_MFORMAT_CSR));
    matrix->starts = (void *)starts;
    matrix->ends = (void *)ends;
    matrix->indices = (void *)indices;
    matrix->values = (void *)values;
    return CUDSS_STATUS_SUCCESS;
}
