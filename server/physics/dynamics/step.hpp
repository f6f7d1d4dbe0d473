#pragma once

#include <functional>
#include <string_view>

#include "server/physics/dynamics/world_state.hpp"
#include "server/physics/workers.hpp"

namespace tumble::physics {

using StageHook = std::function<void(std::string_view stage)>;

/// Makes the next state. Working memory belongs to the calling thread, so many small worlds share one set.
void step_world(WorldState& world, Workers& workers, const StageHook& after_stage);

}  // namespace tumble::physics
