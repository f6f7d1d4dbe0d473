#pragma once

#include "server/physics/collide/shape_pair.hpp"
#include "server/physics/dynamics/motion.hpp"
#include "server/physics/dynamics/world_state.hpp"

namespace tumble::physics {

/// Seconds from the start of the step.
struct TimeSpan {
    float from, until;
};

/// A world whose bodies have been moved to the end of a step, seen at any time within that step.
class SweptWorld {
public:
    SweptWorld(WorldState& state, Movement& moves)
        : world(state), movement(moves), tick(static_cast<float>(state.tick_length())) {}

    /// Null for a body that is not awake.
    [[nodiscard]] Path* path_of(Index slot) const {
        const Activity& activity = world.activity[slot];
        return activity.awake() ? &movement.paths[activity.awake_index] : nullptr;
    }

    /// The time of either body's last impact, before which its path is no longer known.
    [[nodiscard]] float known_since(Index a, Index b) const;
    /// The earlier end of the two path segments that the bodies are on at `time`.
    [[nodiscard]] float segment_end(Index a, Index b, float time) const;
    /// The span from `time` on in which two bodies are near enough to need a closer look, if there is one.
    [[nodiscard]] std::optional<TimeSpan> time_near(Index a, Index b, float time) const;
    /// Two bodies as they are at `time`, with their motion from then until either one's segment ends.
    [[nodiscard]] ShapePair pair_at(BodyPair bodies, float time) const;
    /// An upper bound on how far any point of one body moves relative to the other, from `time` until either one's
    /// segment ends.
    [[nodiscard]] float travel_between(Index a, Index b, float time) const;
    /// Whether a one-way body lets the other pass where they meet at `time`.
    [[nodiscard]] bool is_let_through(BodyPair bodies, float time) const;
    [[nodiscard]] DVec3 center_at(Index slot, float time) const;
    [[nodiscard]] Quat rotation_at(Index slot, float time) const;
    /// A box that encloses an awake body from `time` on, when the box is swept along `move_after`.
    [[nodiscard]] Bounds loose_bounds_at(Index slot, float time) const;
    /// A body's translation from `time` to the end of the step.
    [[nodiscard]] Vec3 move_after(Index slot, float time) const;

    /// Notes whether one constant spin is a poor approximation of the last segment of a tumbling body in flight.
    void note_wobble(Index slot) const { path_of(slot)->wobbles = wobble_parts(slot) > 1; }
    [[nodiscard]] bool wobbles(Index slot) const { return path_of(slot) != nullptr && path_of(slot)->wobbles; }
    /// Splits such a segment.
    void follow_wobble(Index slot);

    /// Puts a dynamic body back in its state at `time`, and wakes it. The caller must then give its path a new segment.
    void roll_back(Index slot, float time);

    WorldState& world;
    Movement& movement;
    const float tick;

private:
    /// Null for a body that is not awake.
    [[nodiscard]] const PathSegment* segment_at(Index slot, float time) const {
        const Path* path = path_of(slot);
        return path != nullptr ? &movement.paths.at(*path, time) : nullptr;
    }

    [[nodiscard]] int wobble_parts(Index slot) const;
    /// How far a body's centre deviates from the straight line that it takes from `time` to the end of the step.
    [[nodiscard]] float bend_after(Index slot, float time) const;
    /// A body's motion from `time` on. The result's `center` is left at zero.
    [[nodiscard]] Trajectory motion_at(Index slot, float time) const;
};

}  // namespace tumble::physics
