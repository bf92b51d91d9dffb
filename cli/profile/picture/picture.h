/* A profile as one SVG picture, which needs no script, font or other file. */
#pragma once

#include "profile/profile.h"

Status write_picture(const char *path, const Profile *profile);
