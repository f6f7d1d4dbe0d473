#pragma once

#include <tuple>

#include "server/physics/body_def.hpp"
#include "server/physics/support/pool.hpp"

namespace tumble::physics {

/// The state that a character has in addition to its Body.
struct CharacterState {
    Index body = no_index;
    Character settings;
    Vec3 wanted;           ///< The requested walking velocity.
    float jump_speed = 0;  ///< For the next step alone.
    Vec3 drift;            ///< The velocity that is not from walking: its ground's, or that of a jump or a fall.
    Vec3 stride;           ///< The walking velocity that it has reached.
    /// The velocity that its momentum gives, minus `drift`. It differs from the walking velocity until the ground has
    /// taken the reaction to a start or a stop.
    Vec3 own_velocity;

    bool grounded = false;
    bool resting = false;  ///< Its last step did not move it.
    BodyId ground;         ///< `ground`, `ground_point` and `ground_normal` are valid only while grounded.
    Vec3 ground_point;     ///< From the body's centre.
    Vec3 ground_normal;

    /// The body that it moves with and weighs on: its ground, or what that lies on if it is debris. In the air, this is
    /// the last one that it had.
    BodyId carrier;
    float grip = 0;       ///< The coefficient of friction between its feet and a dynamic carrier.
    bool pinned = false;  ///< A ceiling keeps a dynamic carrier from lifting it.

    /// What the cache and the hash hold.
    static auto numbers(auto& v) {
        return std::tie(v.wanted, v.jump_speed, v.drift, v.stride, v.own_velocity, v.grounded, v.resting, v.ground,
                        v.ground_point, v.ground_normal, v.carrier, v.grip, v.pinned);
    }
};

}  // namespace tumble::physics
