/* What limits a phase: the first cause below that accounts for half of it. */
#pragma once

#include "profile/profile.h"

Limit find_limit(const Profile *profile, const Phase *phase);
