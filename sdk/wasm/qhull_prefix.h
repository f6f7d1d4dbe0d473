// Comes before Qhull's sources. Nobody reads its messages, and they are a large part of its size.
#pragma once

#include <time.h>

#define qh_NOtrace
#define clock() 0

#include <libqhull_r/qhull_ra.h>

#define qh_fprintf(...) ((void)0)
#define fopen(name, mode) NULL
#define freopen(name, mode, file) NULL
