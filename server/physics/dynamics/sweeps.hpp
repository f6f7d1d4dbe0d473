#pragma once

#include <vector>

#include "tumble/physics/dynamics/impact.hpp"
#include "tumble/physics/workers.hpp"

namespace tumble::physics {

struct SweepResults {
    std::vector<Strike> strikes;
    std::vector<BodyPair> crossed_triggers;  ///< By bullets, at any time in the step. The trigger first.
};

/// Continuous collision: finds the impacts along the paths of fast bodies and bullets, and resolves them in order of
/// time.
void sweep(WorldState& world, Workers& workers, std::vector<Path>& paths, SweepResults& results);

}  // namespace tumble::physics
