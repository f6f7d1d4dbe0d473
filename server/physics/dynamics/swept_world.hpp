#pragma once

#include "server/physics/collide/shape_pair.hpp"
#include "server/physics/dynamics/motion.hpp"
#include "server/physics/dynamics/world_state.hpp"

namespace tumble::physics {

/// A world whose bodies have been moved to the end of a step, seen at any time within that step.
class SweptWorld {
public:
    SweptWorld(WorldState& state, Movement& moves)
        : world(state), movement(moves), tick(static_cast<float>(state.tick_length())) {}

    /// None for a body that is not awake.
    [[nodiscard]] Path* path_of(Index slot) const {
        const Activity& activity = world.activity[slot];
        return activity.awake() ? &movement.paths[activity.awake_index] : nullptr;
    }

    /// The time of either body's last impact, before which its path is no longer known.
    [[nodiscard]] float known_since(Index a, Index b) const;
    /// When the first of the stretches ends that two bodies are on at `time`.
    [[nodiscard]] float stretch_end(Index a, Index b, float time) const;
    /// The first time from `time` on at which two bodies come near enough to need a closer look, if they do.
    [[nodiscard]] std::optional<float> first_near(Index a, Index b, float time) const;
    /// Two bodies as they are at `time`, with their motion from then until either's stretch ends.
    [[nodiscard]] ShapePair pair_at(BodyPair bodies, float time) const;
    /// The most that any point of one can move relative to the other in that while.
    [[nodiscard]] float travel_between(Index a, Index b, float time) const;
    [[nodiscard]] DVec3 center_at(Index slot, float time) const;
    [[nodiscard]] Quat rotation_at(Index slot, float time) const;
    /// Encloses an awake body from `time` on, if it is carried along by `move_after`.
    [[nodiscard]] Bounds loose_bounds_at(Index slot, float time) const;
    /// From `time` to the end of the step.
    [[nodiscard]] Vec3 move_after(Index slot, float time) const;

    /// A stretch has a steady spin. This splits the last one of a body in flight, if that is far from true.
    void follow_wobble(Index slot);

    /// Puts a dynamic body back in its state at `time`, waking it if need be. Its path must then be given a new
    /// stretch.
    void roll_back(Index slot, float time);

    WorldState& world;
    Movement& movement;
    const float tick;

private:
    /// None for a body that is not awake.
    [[nodiscard]] const Stretch* stretch_at(Index slot, float time) const {
        const Path* path = path_of(slot);
        return path != nullptr ? &movement.paths.at(*path, time) : nullptr;
    }

    /// How far a body's centre strays from the straight line that it takes from `time` to the end of the step.
    [[nodiscard]] float bend_after(Index slot, float time) const;
    /// With no centre.
    [[nodiscard]] Trajectory motion_at(Index slot, float time) const;
};

}  // namespace tumble::physics
