#pragma once

#include "server/physics/dynamics/swept_world.hpp"

namespace tumble::physics {

/// The slots of the dynamic bodies that take an impact together.
using ImpactGroup = FixedVector<Index, 32>;

/// Rolls two bodies back to `time`, with what is joined to them or touches them just then. It responds to their impact,
/// and moves them all through the rest of the step.
ImpactGroup resolve_impact(SweptWorld& swept, BodyPair bodies, float time);

}  // namespace tumble::physics
