/* A header-only adapter from cuSPARSE's descriptors to SDS. Link both SDS and cuSPARSE.
 *
 * The descriptors' arrays must be in device memory, and the solver runs on CUDA. On failure, each
 * call stores a message in *cause, unless `cause` is NULL. Read that and not sds_error_message,
 * which does not know of the errors that this header detects. */
#ifndef SDS_CUSPARSE_H
#define SDS_CUSPARSE_H

#include <cusparse.h>
#include <string.h>

#include "sds.h"

/* Names that end in an underscore are private. */

static inline SDSStatus sds_cusparse_fail_(SDSStatus status, const char *why, const char **cause)
{
    if (cause)
        *cause = why;
    return status;
}

static inline SDSStatus sds_cusparse_pass_(SDSStatus status, const char **cause)
{
    return status == SDS_OK ? status : sds_cusparse_fail_(status, sds_error_message(), cause);
}

/* Returns NULL, or the reason why SDS cannot use the descriptor. */
static inline const char *sds_cusparse_read_(cusparseConstSpMatDescr_t source, SDSMatrix *matrix)
{
    cusparseFormat_t format;
    if (!source || cusparseSpMatGetFormat(source, &format) != CUSPARSE_STATUS_SUCCESS)
        return "the sparse matrix's descriptor is not valid";

    int64_t width = 0;
    cusparseIndexType_t row_type = CUSPARSE_INDEX_32I, column_type = CUSPARSE_INDEX_32I;
    cusparseIndexBase_t base = CUSPARSE_INDEX_BASE_ZERO;
    cudaDataType type = CUDA_R_64F;
    cusparseStatus_t status = CUSPARSE_STATUS_NOT_SUPPORTED;
    if (format == CUSPARSE_FORMAT_CSR) {
        matrix->format = SDS_CSR;
        status = cusparseConstCsrGet(source, &matrix->n, &width, &matrix->nnz, &matrix->rows,
                                     &matrix->columns, &matrix->values, &row_type, &column_type,
                                     &base, &type);
    } else if (format == CUSPARSE_FORMAT_CSC) {
        matrix->format = SDS_CSC;
        status = cusparseConstCscGet(source, &matrix->n, &width, &matrix->nnz, &matrix->columns,
                                     &matrix->rows, &matrix->values, &column_type, &row_type, &base,
                                     &type);
    } else if (format == CUSPARSE_FORMAT_COO) {
        matrix->format = SDS_TRIPLETS;
        status = cusparseConstCooGet(source, &matrix->n, &width, &matrix->nnz, &matrix->rows,
                                     &matrix->columns, &matrix->values, &row_type, &base, &type);
        column_type = row_type;
    }

    if (status != CUSPARSE_STATUS_SUCCESS)
        return "the sparse matrix must be CSR, CSC or COO";
    if (width != matrix->n)
        return "the sparse matrix must be square";
    if (row_type != column_type ||
        (row_type != CUSPARSE_INDEX_32I && row_type != CUSPARSE_INDEX_64I))
        return "offsets and indices must both have 32 bits, or both 64";
    if (type != CUDA_R_64F && type != CUDA_R_32F)
        return "the values must be CUDA_R_64F or CUDA_R_32F";
    matrix->index_type = row_type == CUSPARSE_INDEX_32I ? SDS_INT32 : SDS_INT64;
    matrix->value_type = type == CUDA_R_64F ? SDS_FLOAT64 : SDS_FLOAT32;
    matrix->base = base == CUSPARSE_INDEX_BASE_ONE;
    return NULL;
}

/* As sds_create. `view` says which entries the descriptor holds. The solver keeps reading the
 * descriptor's values array; after cusparseSpMatSetValues, call sds_update too. */
static inline SDSStatus sds_cusparse_create(cusparseConstSpMatDescr_t source, SDSView view,
                                            SDSStructure structure, const SDSTuning *tuning,
                                            SDSSolver **solver, const char **cause)
{
    SDSMatrix matrix;
    memset(&matrix, 0, sizeof matrix);
    matrix.size = sizeof matrix;
    matrix.view = view;
    matrix.index_memory = matrix.value_memory = SDS_DEVICE;

    if (solver)
        *solver = NULL;
    const char *fault = sds_cusparse_read_(source, &matrix);
    if (fault)
        return sds_cusparse_fail_(SDS_ERROR_ARGUMENT, fault, cause);
    return sds_cusparse_pass_(sds_create(&matrix, structure, SDS_BACKEND_CUDA, tuning, solver),
                              cause);
}

/* Solves, if x (index 0) and b (index 1) have the solver's length and type. */
static inline SDSStatus sds_cusparse_solve_(SDSSolver *solver, const SDSVectors *vectors,
                                            const int64_t lengths[2], const cudaDataType types[2],
                                            const char **cause)
{
    int64_t n = 0, value_type = 0;
    SDSStatus status = sds_get_param(solver, "n", SDS_INT64, &n, 1);
    if (status == SDS_OK)
        status = sds_get_param(solver, "value_type", SDS_INT64, &value_type, 1);
    if (status != SDS_OK)
        return sds_cusparse_pass_(status, cause);

    cudaDataType type = value_type == SDS_FLOAT64 ? CUDA_R_64F : CUDA_R_32F;
    if (lengths[0] != n || lengths[1] != n)
        return sds_cusparse_fail_(SDS_ERROR_ARGUMENT, "x and b must have the matrix's rows", cause);
    if (types[0] != type || types[1] != type)
        return sds_cusparse_fail_(SDS_ERROR_ARGUMENT, "x and b must have the matrix's type", cause);
    return sds_cusparse_pass_(sds_execute(solver, SDS_PHASE_SOLVE, vectors), cause);
}

/* As sds_solve, for one vector. x may be b. */
static inline SDSStatus sds_cusparse_solve_vector(SDSSolver *solver, cusparseDnVecDescr_t x,
                                                  cusparseConstDnVecDescr_t b, const char **cause)
{
    SDSVectors vectors = {sizeof vectors, NULL, NULL, 1, 0, 0};
    int64_t lengths[2];
    cudaDataType types[2];
    if (!x || !b ||
        cusparseDnVecGet(x, &lengths[0], &vectors.x, &types[0]) != CUSPARSE_STATUS_SUCCESS ||
        cusparseConstDnVecGet(b, &lengths[1], &vectors.b, &types[1]) != CUSPARSE_STATUS_SUCCESS)
        return sds_cusparse_fail_(SDS_ERROR_ARGUMENT, "x or b is no valid descriptor", cause);
    return sds_cusparse_solve_(solver, &vectors, lengths, types, cause);
}

/* As sds_solve, for the columns of a matrix in CUSPARSE_ORDER_COL. x may be b. */
static inline SDSStatus sds_cusparse_solve_matrix(SDSSolver *solver, cusparseDnMatDescr_t x,
                                                  cusparseConstDnMatDescr_t b, const char **cause)
{
    SDSVectors vectors = {sizeof vectors, NULL, NULL, 0, 0, 0};
    int64_t lengths[2], b_count;
    cudaDataType types[2];
    cusparseOrder_t orders[2];
    if (!x || !b ||
        cusparseDnMatGet(x, &lengths[0], &vectors.count, &vectors.ldx, &vectors.x, &types[0],
                         &orders[0]) != CUSPARSE_STATUS_SUCCESS ||
        cusparseConstDnMatGet(b, &lengths[1], &b_count, &vectors.ldb, &vectors.b, &types[1],
                              &orders[1]) != CUSPARSE_STATUS_SUCCESS)
        return sds_cusparse_fail_(SDS_ERROR_ARGUMENT, "x or b is no valid descriptor", cause);
    if (orders[0] != CUSPARSE_ORDER_COL || orders[1] != CUSPARSE_ORDER_COL)
        return sds_cusparse_fail_(SDS_ERROR_ARGUMENT, "x and b must be column-major", cause);
    if (b_count != vectors.count)
        return sds_cusparse_fail_(SDS_ERROR_ARGUMENT, "x and b must be equally wide", cause);
    return sds_cusparse_solve_(solver, &vectors, lengths, types, cause);
}

#endif
