#pragma once

#include "tumble/physics/dynamics/world_state.hpp"
#include "tumble/physics/workers.hpp"

namespace tumble::physics {

/// Makes the next state. Working memory belongs to the calling thread, so many small worlds share one set.
void step_world(WorldState& world, Workers& workers);

}  // namespace tumble::physics
