/* Which GPU a rank uses. */
#pragma once

/* The ranks of a machine take its devices in turn, if it has any. Every rank calls this together.
 */
void select_device(void);
