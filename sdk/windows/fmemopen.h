// Comes before the engine's sources. They use fmemopen, which Windows lacks, only to discard Qhull's messages.
#pragma once

#include <cstdio>

inline std::FILE* fmemopen(void* /*buffer*/, std::size_t /*size*/, const char* mode) { return std::fopen("NUL", mode); }
