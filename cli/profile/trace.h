/* A profile in Chrome's trace event format, which Perfetto opens.
 *
 * Each phase is a process. Its first thread shows the critical path, and the others its workers.
 * On CUDA a block has a thread for the tasks that it takes as a whole, and one for each warp. */
#pragma once

#include "profile/profile.h"

Status write_trace(const char *path, const Profile *profile);
