/* Numbers a forest in a postorder that depends only on its shape and its vertices. */
#pragma once

#include "analysis/crew.h"

/* By node, each of which comes before its parent. */
typedef struct {
    int32_t n;
    const int32_t *vertex; /* a permutation */
    const int32_t *parent; /* NO_INDEX at a root */
    bool last_stays_last;
    int32_t *size, *number; /* the results: of its subtree, and in the postorder */
} Postorder;

SDSStatus sds_number_in_postorder(const Crew *crew, Postorder postorder);
