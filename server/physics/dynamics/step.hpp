#pragma once

#include <functional>
#include <string_view>

#include "server/physics/dynamics/world_state.hpp"
#include "server/physics/workers.hpp"

namespace tumble::physics {

using StageHook = std::function<void(std::string_view stage)>;

/// Advances the world by one tick. Scratch memory belongs to the calling thread, so many small worlds share it.
void step_world(WorldState& world, Workers& workers, const StageHook& after_stage);

}  // namespace tumble::physics
