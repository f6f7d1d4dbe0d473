#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "server/physics/field.hpp"
#include "server/physics/joint_def.hpp"
#include "server/physics/world_settings.hpp"

// A world in terms of mechanics, which any version of the engine can take up.
namespace tumble::physics {

/// Raised by every change that alters the result of a step, or the layout of SavedWorld::cache.
constexpr std::uint32_t engine_version = 2;

struct SavedBody {
    BodyId id;
    BodyDef def;  ///< Its `position` is that of the centre of mass.
    // These three are a character's.
    Vec3 walk;
    float jump_speed = 0;
    Vec3 drift;  ///< The part of its velocity that is not from walking.
};

struct SavedJoint {
    /// In the order of JointDef::type.
    enum class Kind : std::uint8_t { Fixed, Ball, Hinge, Slider, Distance };

    /// From the body's centre of mass and in its axes, or for the world in world space.
    struct End {
        BodyId body;  ///< Unset for the world.
        DVec3 anchor;
        Quat frame;  ///< Its X is the joint's axis.
    };

    /// An angle or a length that can change.
    struct Freedom {
        std::optional<float> low, high;
        Motor motor;
        float stiffness = 0, damping = 0, rest = 0;
        float value = 0;  ///< It tells a hinge's whole turns.
    };

    JointId id;
    Kind kind = Kind::Fixed;
    End a, b;
    std::optional<float> break_force;
    std::array<Freedom, 2> freedoms;  ///< A ball joint's are its swing and its twist. The others use the first alone.
};

struct SavedPush {
    BodyId body;
    Vec3 force;
    Vec3 torque;
    Vec3 point;  ///< From the centre of mass, in the body's axes.
    std::uint32_t ticks = 1;
};

struct SavedWorld {
    using Pair = std::array<BodyId, 2>;

    WorldSettings settings;
    std::uint64_t tick = 0;
    std::uint64_t births = 0;       ///< How many bodies it has ever had.
    std::vector<SavedBody> bodies;  ///< Oldest first.
    std::vector<SavedJoint> joints;
    /// The last id that each empty slot had. The last of these is filled first.
    std::vector<BodyId> vacant_bodies;
    std::vector<JointId> vacant_joints;
    std::vector<SavedPush> pushes;
    std::vector<Field> fields;  ///< All but drag.
    double drag = 0;
    /// The contacts and the triggers that have begun and not ended.
    std::vector<Pair> touches, in_triggers;

    /// What the solver and the broad phase remember, for this `engine_version` alone. With it a restored world goes on
    /// bit for bit. Without it, every body starts awake and contacts start from no force.
    std::vector<std::uint8_t> cache;
};

}  // namespace tumble::physics
