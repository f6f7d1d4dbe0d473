#pragma once

#include <vector>

#include "tumble/physics/collide/shape_pair.hpp"
#include "tumble/physics/dynamics/path.hpp"
#include "tumble/physics/dynamics/world_state.hpp"

namespace tumble::physics {

/// A world whose bodies have been moved to the end of a step, seen at any time within that step.
class SweptWorld {
public:
    SweptWorld(WorldState& state, std::vector<Path>& paths)
        : world(state), tick(static_cast<float>(state.tick_length())), paths_(paths) {}

    /// None for a body that is not awake.
    [[nodiscard]] Path* path_of(Index slot) const {
        const Activity& activity = world.activity[slot];
        return activity.awake() ? &paths_[activity.awake_index] : nullptr;
    }

    /// Two bodies as they are at `time`, with their motion from then to the end of the step.
    [[nodiscard]] ShapePair pair_at(BodyPair bodies, float time) const;
    [[nodiscard]] DVec3 center_at(Index slot, float time) const;
    /// Encloses an awake body at `time`, however it turns and its path bends afterward.
    [[nodiscard]] Bounds loose_bounds_at(Index slot, float time) const;
    /// From `time` to the end of the step.
    [[nodiscard]] Vec3 move_after(Index slot, float time) const;

    /// Puts a dynamic body back in its state at `time`, waking it if need be. Its path must then be given a new
    /// stretch.
    void roll_back(Index slot, float time);

    WorldState& world;
    const float tick;

private:
    [[nodiscard]] Quat rotation_at(Index slot, float time) const;

    std::vector<Path>& paths_;
};

}  // namespace tumble::physics
