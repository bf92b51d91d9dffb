/* The solver inside a cudssData_t, and the client's arrays of integers. */
#pragma once

#include "objects.h"

/* Makes the solver, if there is one, and its memory work on the handle's stream. */
cudssStatus_t data_follow_stream(cudssData_t data, cudssHandle_t handle);

/* Leaves only what the client has set. */
void data_forget_solver(cudssData_t data);

cudssStatus_t data_require_solver(cudssData_t data);
cudssStatus_t data_set_number(cudssData_t data, const char *name, double value);

/* Copies from either memory. */
cudssStatus_t integers_copy(Integers *copy, const void *from, size_t bytes, cudaStream_t stream);

/* Fails unless there are `count`, of 4 or 8 bytes each. Only then may one be read. */
cudssStatus_t integers_require(Integers integers, int64_t count, const char *name);
int64_t integer_at(Integers integers, int64_t count, int64_t place);
