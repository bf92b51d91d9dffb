/* The phases of cudssExecute. Each takes a data object that follows the handle's stream. */
#pragma once

#include "members.h"

/* analysis.c. The first replaces the data's solver, and leaves none if it fails. */
cudssStatus_t create_solver(cudssHandle_t handle, cudssConfig_t config, cudssData_t data,
                            cudssMatrix_t a);
int is_interrupted(void *data);

/* solve.c. The second is for any of the phases within CUDSS_PHASE_SOLVE. */
cudssStatus_t choose_refinement(cudssConfig_t config, cudssData_t data, bool refines);
cudssStatus_t run_solve(int phases, cudssConfig_t config, cudssData_t data, cudssMatrix_t x,
                        cudssMatrix_t b);
