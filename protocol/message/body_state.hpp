#pragma once

#include "protocol/message/basics.hpp"

namespace tumble {

/// The part of a body that changes from tick to tick.
struct BodyState {
    Vec3 position;
    Quat rotation;
    Vec3 velocity;
    Vec3 angular_velocity;
    bool asleep = false;
    bool grounded = false;         ///< Whether the body is a character that stands on something.
    BodyId ground = BodyId::None;  ///< What a grounded character stands on.
    Vec3 ground_normal;            ///< Points out of that ground.
    bool operator==(const BodyState&) const = default;
};

}  // namespace tumble
