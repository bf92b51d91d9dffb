/* The readers of the results that a factor gives. */
#pragma once

#include "api/parameter.h"

SDSStatus sds_read_outcome(const Access *access);
SDSStatus sds_read_inertia_check(const Access *access);
SDSStatus sds_read_shift_used(const Access *access);
SDSStatus sds_read_pivoted(const Access *access);
SDSStatus sds_read_pivoting(const Access *access);
SDSStatus sds_read_diag(const Access *access);
SDSStatus sds_read_log_det(const Access *access);
SDSStatus sds_read_pivot_growth(const Access *access);
SDSStatus sds_read_backward_error(const Access *access);
SDSStatus sds_read_checked_order(const Access *access);
SDSStatus sds_read_l_nnz(const Access *access);
SDSStatus sds_read_l_offsets(const Access *access);
SDSStatus sds_read_l_rows(const Access *access);
SDSStatus sds_read_l_values(const Access *access);
SDSStatus sds_read_d_values(const Access *access);
