#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "server/physics/field.hpp"
#include "server/physics/joint_def.hpp"
#include "server/physics/world_settings.hpp"

// A description of a world in physical terms, which any version of the engine can restore.
namespace tumble::physics {

/// Raised by every change that alters the result of a step, or the layout of SavedWorld::cache.
constexpr std::uint32_t engine_version = 2;

struct SavedBody {
    BodyId id;
    BodyDef def;  ///< Its `position` is that of the centre of mass.
    // `walk`, `jump_speed` and `drift` are used only by characters.
    Vec3 walk;
    float jump_speed = 0;
    Vec3 drift;  ///< The part of its velocity that is not from walking.
};

struct SavedJoint {
    /// In the order of JointDef::type.
    enum class Kind : std::uint8_t { Fixed, Ball, Hinge, Slider, Distance };

    /// One end of a joint, in the body's axes and relative to its centre of mass. For the world it is in world space.
    struct End {
        BodyId body;  ///< Unset for the world.
        DVec3 anchor;
        Quat frame;  ///< Its X axis is the joint's axis.
    };

    /// A degree of freedom of a joint: an angle or a length.
    struct Freedom {
        std::optional<float> low, high;
        Motor motor;
        float stiffness = 0, damping = 0, rest = 0;
        float value = 0;  ///< The current angle or length. For a hinge it includes whole turns.
    };

    JointId id;
    Kind kind = Kind::Fixed;
    End a, b;
    std::optional<float> break_force;
    std::array<Freedom, 2> freedoms;  ///< A ball joint uses both, for swing and twist. Other joints use only the first.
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
    std::uint64_t births = 0;       ///< How many bodies the world has ever had.
    std::vector<SavedBody> bodies;  ///< Oldest first.
    std::vector<SavedJoint> joints;
    /// The last id that each empty slot had. The slot at the back is reused first.
    std::vector<BodyId> vacant_bodies;
    std::vector<JointId> vacant_joints;
    std::vector<SavedPush> pushes;
    std::vector<Field> fields;  ///< All fields except drag.
    double drag = 0;
    /// The contacts and the trigger overlaps that have begun and not yet ended.
    std::vector<Pair> touches, in_triggers;

    /// The solver's and the broad phase's cached state, valid only for this `engine_version`. With it, a restored world
    /// continues bit for bit. Without it, every body starts awake and contacts have no warm start.
    std::vector<std::uint8_t> cache;
};

}  // namespace tumble::physics
