/* The parameters that a caller sets. */
#pragma once

#include "api/solver.h"

/* Allocates what `next` needs and gives the back end its shifts. A failure changes no setting. */
SDSStatus sds_settings_apply(SDSSolver *solver, const Settings *next);

SDSStatus sds_settings_use_preset(SDSSolver *solver, const char *name);

/* The preset that the current settings match, or "custom". */
const char *sds_settings_preset_name(const SDSSolver *solver);

SDSStatus sds_settings_choose_ordering(SDSSolver *solver, const char *name);

const char *sds_ordering_name(OrderingMethod method);

/* Both check and copy n integers. NULL returns to the default. */
SDSStatus sds_settings_give_order(SDSSolver *solver, const int32_t *order);
SDSStatus sds_settings_give_signs(SDSSolver *solver, const int32_t *signs);

/* `count` is at most n. With none, `rows` is NULL. */
SDSStatus sds_settings_give_schur_rows(SDSSolver *solver, const int32_t *rows, int32_t count);
