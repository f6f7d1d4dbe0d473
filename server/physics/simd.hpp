#pragma once

#include <cstddef>

namespace tumble::physics {

/// How many floats the solver works on at once.
std::size_t simd_width();

/// Makes the whole process use the widest SIMD instructions of at most `width` floats, or else the narrowest available.
/// It exists to check that no result depends on the width. Do not call it during a step.
void limit_simd_width(std::size_t width);

}  // namespace tumble::physics
