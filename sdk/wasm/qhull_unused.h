// Comes after Qhull's sources for geometry, and likewise keeps the rest from calling what only other options need.
#pragma once

#define qh_check_output(...) ((void)0)
#define qh_check_points(...) ((void)0)
#define qh_gram_schmidt(...) ((void)0)
#define qh_joggleinput(...) ((void)0)
#define qh_projectinput(...) ((void)0)
#define qh_rotateinput(...) ((void)0)
#define qh_scaleinput(...) ((void)0)
#define qh_scalelast(...) ((void)0)
#define qh_sethalfspace_all(...) NULL
