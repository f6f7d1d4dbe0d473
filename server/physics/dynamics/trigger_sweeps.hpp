#pragma once

#include "server/physics/dynamics/swept_world.hpp"

namespace tumble::physics {

/// Records the trigger pairs that a bullet meets between its last impact and `until`. It does nothing for other bodies.
void sweep_triggers(SweptWorld& swept, Index slot, float until);

/// Sweeps every bullet for trigger pairs, to the end of the step.
void sweep_triggers(WorldState& world, Movement& movement);

}  // namespace tumble::physics
