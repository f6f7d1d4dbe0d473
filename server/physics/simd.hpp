#pragma once

#include <cstddef>

namespace tumble::physics {

/// How many floats the solver works on at once.
std::size_t simd_width();

/// Has the whole process use the widest instructions of at most `width` floats, or else the narrowest that there are.
/// No result depends on it, which this is for checking. No step may be running.
void limit_simd_width(std::size_t width);

}  // namespace tumble::physics
