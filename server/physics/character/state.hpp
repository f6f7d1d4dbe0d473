#pragma once

#include "tumble/physics/body_def.hpp"
#include "tumble/physics/support/pool.hpp"

namespace tumble::physics {

/// What a character has beside its body.
struct CharacterState {
    Index body = no_index;
    Character settings;
    Vec3 wanted;           ///< Velocity.
    float jump_speed = 0;  ///< For the next step alone.
    Vec3 drift;            ///< The velocity that is not from walking: its ground's, or that of a jump or a fall.

    bool grounded = false;
    bool resting = false;  ///< Its last step did not move it.
    BodyId ground;         ///< It and the next two have a meaning only while grounded.
    Vec3 ground_point;     ///< From the body's centre.
    Vec3 ground_normal;
};

}  // namespace tumble::physics
