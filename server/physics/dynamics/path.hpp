#pragma once

#include <vector>

#include "server/physics/collide/time_of_impact.hpp"
#include "server/physics/dynamics/world_state.hpp"
#include "server/physics/math/functions.hpp"

namespace tumble::physics {

/// A part of a body's path through a step, on which it moves on a parabola with a steady spin.
struct Stretch {
    float since = 0, until = 0;  ///< s, from the start of the step.
    DVec3 center;                ///< At `since`, as are the next three.
    Quat rotation;
    DVec3 velocity;
    Vec3 spin;
    DVec3 last_velocity;  ///< At `until`, as are the next two.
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

/// How an awake body moves in the current step. It is its own last stretch, and the body itself holds the end.
struct Path : Stretch {
    void begin_step(const Body& body) {
        origin = body.center;
        turned = struck_at = last_lean = 0, version = 0, impacts = slicings = 0, slicing = 0;
        last_met = heap = no_index;
        must_sweep = swept = jumped = false;
        flew_before = body.flying;
        begin(body, 0);
    }

    /// Begins a stretch at the body's present state, and forgets those before it.
    void begin(const Body& body, float time) {
        since = until = time;
        center = body.center, rotation = last_rotation = body.rotation;
        velocity = last_velocity = body.velocity, spin = last_spin = body.spin;
        course = {};
        flying = body.flying, previous = no_index;
        ++version;
    }

    /// Ends a stretch of flight: the parabola that leaves at the first velocity and reaches the body's present place.
    void end_in_flight(const Body& body, double duration) {
        const DVec3 bend = body.center - center - velocity * duration;
        course = {{}, narrow(velocity), narrow(bend * (2 / (duration * duration))), (spin + body.spin) / 2};
        if (body.wobbles)
            course.spin = turn_to(body, course.spin * static_cast<float>(duration)) / static_cast<float>(duration);
        end(body, duration, true);
    }

    /// Ends a stretch that is taken as straight. When its velocity changed is not known, so it has the last one all
    /// along, but for what it gained by falling at `acceleration`.
    void end_straight(const Body& body, Vec3 turn, double duration, DVec3 acceleration = {}) {
        course = {{},
                  narrow((body.center - center) / duration),
                  {},
                  (body.wobbles ? turn_to(body, turn) : turn) / static_cast<float>(duration)};
        const DVec3 fall = acceleration * duration;
        const double share = dot(body.velocity - velocity, fall) / std::max(length_squared(fall), 1e-20);
        velocity = body.velocity - fall * std::clamp(share, 0.0, 1.0), spin = body.spin;
        end(body, duration, false);
    }

    DVec3 origin;               ///< Where the step began.
    float turned = 0;           ///< How far turning moved its outline before this stretch, m.
    float struck_at = 0;        ///< The time of its last impact, before which its path is no longer known.
    float last_lean = 0;        ///< The end of the last stretch in which it pressed on a dynamic body.
    Index last_met = no_index;  ///< The dynamic body of its last impact with one.
    Index heap = no_index;      ///< Its island, if it is on a joint and that is too large for slices.
    Index version = 0;
    int impacts = 0;
    int slicings = 0;   ///< How often it has gone through slices.
    Index slicing = 0;  ///< Shared by the bodies that last went through slices together, and 0 if it has not.
    bool must_sweep = false;
    bool swept = false;        ///< It looks for impacts along its own path.
    bool flew_before = false;  ///< No constraint acted on it in the last step either.
    bool jumped = false;

private:
    /// The sum of a tumbling body's small turns only comes near the one turn that takes it to its present rotation.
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

/// The paths of the awake bodies, by their places in the awake list.
struct Paths {
    Path& operator[](Index body) { return latest[body]; }

    /// Keeps a body's last stretch, and begins the next where that ends.
    void extend(const WorldState& world, Index index, const Body& body) {
        const Index slot = world.awake[index];
        Path& path = latest[index];
        earlier.push_back(path);
        path.turned += path.turning_until(world, slot, path.until);
        path.begin(body, path.until);
        path.previous = static_cast<Index>(earlier.size() - 1);
    }

    /// The stretch that begins at `time`, or else has it inside.
    [[nodiscard]] const Stretch& at(const Path& path, float time) const {
        const Stretch* stretch = &path;
        while (stretch->since > time && stretch->previous != no_index) stretch = &earlier[stretch->previous];
        return *stretch;
    }

    std::vector<Path> latest;
    std::vector<Stretch> earlier;
    Index slicings = 0;
};

}  // namespace tumble::physics
