#pragma once

#include "server/physics/dynamics/swept_world.hpp"

namespace tumble::physics {

/// Notes what a bullet meets, from its last impact up to `until`, where one of the two is a trigger. For other bodies
/// it does nothing.
void sweep_triggers(SweptWorld& swept, Index slot, float until);

/// The same for every bullet, to the end of the step.
void sweep_triggers(WorldState& world, Movement& movement);

}  // namespace tumble::physics
