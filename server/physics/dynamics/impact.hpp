#pragma once

#include "server/physics/dynamics/swept_world.hpp"

namespace tumble::physics {

/// The slots of the dynamic bodies that are solved together in one impact.
using ImpactGroup = FixedVector<Index, 32>;

/// Rolls two bodies back to `time`, along with the bodies that are joined to them or touch them then. Solves their
/// impact, and moves them all through the rest of the step.
ImpactGroup resolve_impact(SweptWorld& swept, BodyPair bodies, float time);

}  // namespace tumble::physics
