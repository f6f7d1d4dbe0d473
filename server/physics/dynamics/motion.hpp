#pragma once

#include <span>
#include <vector>

#include "server/physics/dynamics/path.hpp"
#include "server/physics/dynamics/touch_events.hpp"
#include "server/physics/support/disjoint_sets.hpp"
#include "server/physics/workers.hpp"

namespace tumble::physics {

/// What moving the bodies through a step leaves for its later stages.
struct Movement {
    Paths paths;
    std::vector<Strike> strikes;
    std::vector<Index> broken_joints;        ///< One may be listed more than once.
    std::vector<BodyPair> crossed_triggers;  ///< What bullets met at any time in the step, the trigger first.
};

/// Moves every awake body to the end of the step: through the solver if a constraint acts on it, in free flight if not.
/// Returns the islands, as sets of places in the awake list.
DisjointSets& move_bodies(WorldState& world, Workers& workers, Movement& movement);

/// Moves some dynamic bodies on from `time`, where their paths begin, to the end of the step. Other dynamic bodies are
/// not in their way. They are given by their places in the awake list. With `sweep_bounces`, the solver is not
/// told of the bounces that are yet to come.
void move_bodies_from(WorldState& world, std::span<const Index> bodies, float time, int slices, bool sweep_bounces,
                      Movement& movement);

}  // namespace tumble::physics
