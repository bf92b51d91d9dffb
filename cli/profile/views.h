/* The four ways to show a profile. */
#pragma once

#include "profile/summary.h"

void print_profile(const Profile *profile);
void print_profile_json(const Profile *profile);
Status write_trace(const char *path, const Profile *profile);
Status write_picture(const char *path, const Profile *profile);
