#pragma once

#include <vector>

#include "tumble/physics/dynamics/swept_world.hpp"

namespace tumble::physics {

/// A touch as a contact event tells it.
struct Strike {
    BodyPair bodies;  ///< The older first.
    DVec3 point;
    Vec3 normal;
    float speed = 0;
    float impulse = 0;
    Index order = 0;  ///< Among the strikes of a step.
};

/// Rolls `slot` and `other` back to `time`, responds to their impact and to all that `slot` touches just then, and
/// moves them through the rest of the step.
void resolve_impact(SweptWorld& swept, Index slot, Index other, float time, std::vector<Strike>& strikes);

}  // namespace tumble::physics
