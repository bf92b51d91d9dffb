/* A profile for people: tables that fit 80 columns. */
#pragma once

#include "profile/profile.h"

void print_profile(const Profile *profile);
