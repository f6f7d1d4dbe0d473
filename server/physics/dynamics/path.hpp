#pragma once

#include "tumble/physics/collide/time_of_impact.hpp"
#include "tumble/physics/dynamics/body.hpp"

namespace tumble::physics {

/// How an awake body moves in the current step, from `since` to the end. The body itself holds the end.
struct Path {
    void begin_step(const Body& body) {
        origin = body.center;
        turned = 0, version = 0, impacts = 0;
        must_sweep = jumped = false;
        begin(body, 0);
    }

    /// Begins a stretch at the body's present state.
    void begin(const Body& body, float time) {
        since = time;
        center = body.center, rotation = body.rotation;
        velocity = body.velocity, spin = body.spin;
        course = {};
        ++version;
    }

    /// Ends a stretch of flight: the parabola that leaves at the first velocity and reaches the body's present place.
    void end_in_flight(const Body& body, double duration) {
        const DVec3 bend = body.center - center - velocity * duration;
        course = {{}, narrow(velocity), narrow(bend * (2 / (duration * duration))), (spin + body.spin) / 2};
    }

    /// Ends a stretch that is taken as straight and steady, with the body's last velocity all along.
    void end_straight(const Body& body, Vec3 turn, double duration) {
        course = {{}, narrow((body.center - center) / duration), {}, turn / static_cast<float>(duration)};
        velocity = body.velocity, spin = body.spin;
    }

    DVec3 origin;  ///< Where the step began.
    float since = 0;
    DVec3 center;  ///< At `since`, as are the next three.
    Quat rotation;
    DVec3 velocity;
    Vec3 spin;
    Trajectory course;  ///< Relative to `center` and `since`.

    float turned = 0;  ///< Radians, in earlier stretches.
    Index version = 0;
    int impacts = 0;
    bool must_sweep = false;
    bool jumped = false;
};

}  // namespace tumble::physics
