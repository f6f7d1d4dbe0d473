#pragma once

#include "server/physics/math/vector.hpp"

namespace tumble::physics {

/// Whether an edit that moves a body's origin between these places is a teleport, which nothing interpolates.
inline bool is_teleport(DVec3 from, DVec3 to) {
    // In metres. The excess over 1 keeps rounding from making teleports of some moves on a grid of 1 m.
    constexpr double longest_interpolated_move = 1.0001;
    return length(to - from) > longest_interpolated_move;
}

}  // namespace tumble::physics
