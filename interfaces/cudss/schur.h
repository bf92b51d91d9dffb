#pragma once

#include "members.h"

/* Fills the client's matrix, dense or CSR, with the Schur complement. */
cudssStatus_t write_schur_complement(cudssData_t data, cudssMatrix_t s);
