#pragma once

#include "server/physics/shapes/convex.hpp"
#include "server/physics/support/fixed_vector.hpp"

namespace tumble::physics {

/// The supporting feature of a core in some direction: a vertex, an edge or a face.
struct Feature {
    static constexpr std::size_t max_corners = 32;

    FixedVector<Vec3, max_corners> corners;  ///< For a face, counter-clockwise about the normal.
    Vec3 normal;                             ///< Zero unless it is a face.
    float disc_radius = 0;                   ///< Above 0 if the corners only stand for the rim of a disc.
};

/// A half space gives a face with a single corner.
Feature feature_toward(const Convex& piece, Vec3 direction);

}  // namespace tumble::physics
