#pragma once

#include "server/physics/shapes/convex.hpp"

namespace tumble::physics {

/// The part of a solid that lies below some height.
struct Submerged {
    float volume = 0;
    Vec3 moment;           ///< The volume times the position of its centre.
    float waterplane = 0;  ///< The area of the cut, m^2.
};

/// The part of a solid piece below y = `level`. It is exact for spheres and flat-sided pieces. A capsule or a cylinder
/// is cut as a solid with 16 sides, scaled to the true volume.
Submerged submerged_part(const Convex& piece, float level);

}  // namespace tumble::physics
