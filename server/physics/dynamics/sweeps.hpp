#pragma once

#include "server/physics/dynamics/motion.hpp"
#include "server/physics/workers.hpp"

namespace tumble::physics {

/// Continuous collision: finds the impacts along the paths of fast bodies and bullets, and resolves them in order of
/// time.
void sweep(WorldState& world, Workers& workers, Movement& movement);

}  // namespace tumble::physics
