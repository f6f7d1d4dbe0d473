#pragma once

#include <vector>

#include "server/physics/collide/time_of_impact.hpp"
#include "server/physics/dynamics/world_state.hpp"
#include "server/physics/math/functions.hpp"

namespace tumble::physics {

/// A part of a body's path through a step, on which it follows a parabola with a constant spin.
struct PathSegment {
    float since = 0, until = 0;  ///< Seconds from the start of the step.
    DVec3 center;                ///< `center`, `rotation`, `velocity` and `spin` are the state at `since`.
    Quat rotation;
    DVec3 velocity;
    Vec3 spin;
    DVec3 last_velocity;  ///< `last_velocity`, `last_rotation` and `last_spin` are the state at `until`.
    Quat last_rotation;
    Vec3 last_spin;
    Trajectory course;          ///< Relative to `center` and `since`.
    bool flying = false;        ///< No constraint acted on it.
    Index previous = no_index;  ///< In `Paths::earlier`.

    [[nodiscard]] DVec3 center_at(float time) const { return center + widen(course.move_by(time - since)); }
    [[nodiscard]] Quat rotation_at(float time) const { return turned(rotation, course.spin * (time - since)); }
    /// How far turning moves the body's outline from `since` to `time`, m.
    [[nodiscard]] float turning_until(const WorldState& world, Index slot, float time) const {
        return world.outline_speed(slot, rotation, course.spin) * (time - since);
    }
};

/// An awake body's motion in the current step. The base class is its last segment, and the Body holds its final state.
struct Path : PathSegment {
    void begin_step(const Body& body) {
        origin = body.center;
        turned = last_impact_time = last_lean = 0, version = 0, impacts = stepper_runs = 0, stepper_run = 0;
        last_met = large_island = no_index;
        must_sweep = swept = jumped = wobbles = false;
        flew_before = body.flying, strayed = 0;
        begin(body, 0);
    }

    /// Begins a segment at the body's present state, and discards the earlier segments.
    void begin(const Body& body, float time) {
        since = until = time;
        center = body.center, rotation = last_rotation = body.rotation;
        velocity = last_velocity = body.velocity, spin = last_spin = body.spin;
        course = {};
        flying = body.flying, previous = no_index;
        ++version;
    }

    /// Ends a segment of free flight, as the parabola from the initial velocity to the body's present position.
    void end_in_flight(const Body& body, double duration) {
        const DVec3 bend = body.center - center - velocity * duration;
        course = {{}, narrow(velocity), narrow(bend * (2 / (duration * duration))), (spin + body.spin) / 2};
        if (body.anisotropic)
            course.spin = turn_to(body, course.spin * static_cast<float>(duration)) / static_cast<float>(duration);
        end(body, duration, true);
    }

    /// Ends a segment that is approximated as straight. The time of its change in velocity is unknown, so it starts
    /// with the final velocity, less what it gained by falling at `acceleration`.
    void end_straight(const Body& body, Vec3 turn, double duration, DVec3 acceleration = {}) {
        course = {{},
                  narrow((body.center - center) / duration),
                  {},
                  (body.anisotropic ? turn_to(body, turn) : turn) / static_cast<float>(duration)};
        const DVec3 fall = acceleration * duration;
        const double share = dot(body.velocity - velocity, fall) / std::max(length_squared(fall), 1e-20);
        velocity = body.velocity - fall * std::clamp(share, 0.0, 1.0), spin = body.spin;
        end(body, duration, false);
    }

    DVec3 origin;      ///< Where the step began.
    float turned = 0;  ///< How far rotation moved its outline before this segment, m.
    /// The most that any segment departs from the motion that its speculative contacts were found for, m.
    float strayed = 0;
    float last_impact_time = 0;  ///< The path before this time is no longer known.
    float last_lean = 0;         ///< The end of the last segment in which it pressed on a dynamic body.
    Index last_met = no_index;   ///< The last dynamic body that it hit.
    /// Its island's root, if it is jointed and the island is too large for collision steps.
    Index large_island = no_index;
    Index version = 0;  ///< Raised with each new segment, which makes earlier predictions of impacts stale.
    int impacts = 0;
    int stepper_runs = 0;   ///< How many times the CollisionStepper has moved it.
    Index stepper_run = 0;  ///< Identifies the last run of the CollisionStepper that moved it, or 0.
    bool must_sweep = false;
    bool swept = false;        ///< It searches for impacts along its own path.
    bool flew_before = false;  ///< No constraint acted on it in the previous step.
    bool jumped = false;       ///< See Activity::jumped.
    bool wobbles = false;      ///< Its last segment must be split before it is looked at closely.

private:
    /// The rotation vector to the body's present rotation. For a tumbling body, `sum` only approximates it.
    [[nodiscard]] Vec3 turn_to(const Body& body, Vec3 sum) const {
        const float squared = length_squared(sum);
        return squared > 0.02F && squared < 6 ? turn_of(body.rotation * inverse(rotation)) : sum;
    }

    void end(const Body& body, double duration, bool flew) {
        until = since + static_cast<float>(duration);
        last_velocity = body.velocity, last_rotation = body.rotation, last_spin = body.spin;
        flying = flew;
    }
};

/// The paths of the awake bodies, indexed like the awake list.
struct Paths {
    Path& operator[](Index body) { return latest[body]; }

    /// Archives a body's last segment, and begins the next where that one ends.
    void extend(const WorldState& world, Index index, const Body& body) {
        const Index slot = world.awake[index];
        Path& path = latest[index];
        earlier.push_back(path);
        path.turned += path.turning_until(world, slot, path.until);
        path.begin(body, path.until);
        path.previous = static_cast<Index>(earlier.size() - 1);
    }

    /// The segment that begins at `time` or contains it.
    [[nodiscard]] const PathSegment& at(const Path& path, float time) const {
        const PathSegment* segment = &path;
        while (segment->since > time && segment->previous != no_index) segment = &earlier[segment->previous];
        return *segment;
    }

    std::vector<Path> latest;
    std::vector<PathSegment> earlier;
    Index stepper_runs = 0;
};

}  // namespace tumble::physics
