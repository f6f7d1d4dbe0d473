#pragma once

#include <tuple>

#include "server/physics/body_def.hpp"
#include "server/physics/support/pool.hpp"

namespace tumble::physics {

/// How a pushable character enters the solver. It lasts for one step. See coupling.hpp.
struct Coupling {
    bool planned = false;     ///< The controller has run in this step, and has filled in the plan below.
    bool riding = false;      ///< It has a Ride, which takes it through the step unless something else is near.
    bool ride_begun = false;  ///< It is too late to couple it.
    bool active = false;      ///< The solver has it as a mass.
    bool standing = false;    ///< It makes its whole move on the ground.
    bool bumped = false;      ///< A movable body stopped the planned move, and the solver is to find how far it gets.
    /// A kinematic body pushes it, so the planned move may end inside a movable one.
    bool pushed_by_kinematic = false;

    Vec3 depenetration;  ///< The part of the planned move that is not from a velocity.
    Vec3 velocity;       ///< With which it enters the solver.
    Vec3 acceleration;   ///< Acts on it in the solver.
    Vec3 gain;           ///< The part of its steering that is added after the solve.
    Vec3 normal;         ///< Of the plane that it moves in while standing.
    float friction = 0;  ///< Of its feet: the braking that it has to spare.
    Vec3 effort;         ///< The change of its velocity by steering and jumping.

    // Its body's members from before the solve.
    DVec3 start, planned_velocity;
    Quat rotation;
    Vec3 spin;
    float linear_damping = 0;
};

/// The state that a character has in addition to its Body. Its velocity is `drift + stride + slide`.
struct CharacterState {
    Index body = no_index;
    Character settings;
    Vec3 wanted;           ///< The requested walking velocity.
    float jump_speed = 0;  ///< For the next step alone.
    Vec3 drift;            ///< The velocity that is not from walking: its ground's, or that of a jump or a fall.
    Vec3 stride;           ///< The walking velocity that it has reached, apart from what `slide` takes away or adds.
    Vec3 slide;            ///< The level velocity from shoves, pushes and skids, which its steering wears down.
    /// Its momentum over its mass, minus `drift`. A start or a stop changes `stride` at once, but this only when the
    /// ground has taken the reaction.
    Vec3 own_velocity;

    bool grounded = false;
    bool resting = false;  ///< Its last step did not move it.
    BodyId ground;         ///< `ground`, `ground_point` and `ground_normal` are valid only while grounded.
    Vec3 ground_point;     ///< From the body's centre.
    Vec3 ground_normal;

    /// The body that it moves with and weighs on: its ground, or what that lies on if it is debris. In the air, this is
    /// the last one that it had.
    BodyId carrier;
    float foot_friction = 0;  ///< The coefficient of friction between its feet and a dynamic carrier.
    bool pinned = false;      ///< A ceiling keeps a dynamic carrier from lifting it.

    float traction = 0;    ///< With Character::grip, the coefficient of friction on its last ground.
    bool placed = true;    ///< It was added or edited, and has not yet looked for ground where it is.
    bool pressed = false;  ///< A body or a joint moved it in the last step.
    float calm_time = 0;   ///< How long it has been nearly still in the solver, s.

    DVec3 center;  ///< Its body's centre after the last step or edit, which tells how far the next edit moves it.
    Coupling coupling;

    /// What the cache and the hash hold.
    static auto numbers(auto& v) {
        return std::tie(v.wanted, v.jump_speed, v.drift, v.stride, v.own_velocity, v.grounded, v.resting, v.ground,
                        v.ground_point, v.ground_normal, v.carrier, v.foot_friction, v.pinned, v.slide, v.traction,
                        v.placed, v.pressed, v.calm_time);
    }
};

}  // namespace tumble::physics
