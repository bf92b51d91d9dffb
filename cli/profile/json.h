/* A profile as JSON. Its keys are a contract: docs/profiling.md lists them. */
#pragma once

#include "profile/profile.h"

void print_profile_json(const Profile *profile);
