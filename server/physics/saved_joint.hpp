#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "server/physics/joint_def.hpp"

namespace tumble::physics {

struct SavedJoint {
    /// In the order of JointDef::type.
    enum class Kind : std::uint8_t { Fixed, Ball, Hinge, Slider, Distance, Generic };

    /// One end of a joint, in the body's axes and relative to its centre of mass. For the world it is in world space.
    struct End {
        BodyId body;  ///< Unset for the world.
        DVec3 anchor;
        Quat frame;  ///< Its X axis is the joint's axis.
    };

    /// A degree of freedom of a joint: an angle or a length.
    struct Freedom {
        std::optional<float> low, high;
        Motor motor;  ///< Only its `speed` and `max_force`.
        /// A ball joint's swing and twist have no spring. Their `rest` holds Y and Z of the rotation vector that turned
        /// the world's axes into its frames when it was made.
        float stiffness = 0, damping = 0, rest = 0;
        float value = 0;      ///< The current angle or length. An angle includes whole turns, except a ball joint's.
        bool servo = false;   ///< The motor has a target, which is `rest`.
        bool locked = false;  ///< A locked axis of a generic joint.
    };

    JointId id;
    Kind kind = Kind::Fixed;
    End a, b;
    std::optional<float> break_force;
    /// A ball joint uses both, for swing and twist. A generic joint uses `axes`, and the others use the first.
    std::array<Freedom, 2> freedoms;
    std::optional<float> break_torque;
    bool collide = false;
    std::vector<Freedom> axes;            ///< A generic joint's six, in the order of GenericAxis.
    std::optional<BallMotor> ball_motor;  ///< Its target is in the axes of the joint's frames.
};

}  // namespace tumble::physics
