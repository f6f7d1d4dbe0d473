#pragma once

#include <span>
#include <vector>

#include "server/physics/dynamics/contact_events.hpp"
#include "server/physics/dynamics/path.hpp"
#include "server/physics/support/disjoint_sets.hpp"
#include "server/physics/workers.hpp"

namespace tumble::physics {

/// The results of moving the bodies, for the later stages of the step.
struct Movement {
    Paths paths;
    std::vector<Impact> impacts;
    std::vector<Index> broken_joints;  ///< A joint may be listed more than once.
    /// The trigger pairs that bullets met at any time in the step, with the trigger first.
    std::vector<BodyPair> crossed_triggers;
};

/// Moves every awake body to the end of the step: through the solver if a constraint acts on it, and otherwise in free
/// flight. Returns the islands, as sets of indices into the awake list.
DisjointSets& move_bodies(WorldState& world, Workers& workers, Movement& movement);

/// Moves some dynamic bodies from `time`, where their paths begin, to the end of the step, ignoring all other dynamic
/// bodies. `bodies` are indices into the awake list. With `sweep_bounces`, future bounces are left to the sweeps and
/// not given to the solver.
void move_bodies_from(WorldState& world, std::span<const Index> bodies, float time, int collision_steps,
                      bool sweep_bounces, Movement& movement);

}  // namespace tumble::physics
