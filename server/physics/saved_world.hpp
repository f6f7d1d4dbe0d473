#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "server/physics/field.hpp"
#include "server/physics/saved_joint.hpp"
#include "server/physics/world_settings.hpp"

// A description of a world in physical terms, which any version of the engine can restore.
namespace tumble::physics {

/// Raised by every change that alters the result of a step, or the layout of SavedWorld::cache.
constexpr std::uint32_t engine_version = 2;

struct SavedBody {
    BodyId id;
    BodyDef def;  ///< Its `position` is that of the centre of mass.
    // `walk`, `jump_speed`, `drift` and `stride` are used only by characters.
    Vec3 walk;
    float jump_speed = 0;
    Vec3 drift;   ///< The part of its velocity that is not from walking.
    Vec3 stride;  ///< The walking velocity that it has reached.
    std::optional<VehicleState> vehicle;
};

struct SavedPush {
    BodyId body;
    Vec3 force;
    Vec3 torque;
    Vec3 point;  ///< From the centre of mass, in the body's axes.
    std::uint32_t ticks = 1;
};

/// A World::move_to that has steps left.
struct SavedJourney {
    BodyId body;
    DVec3 position;  ///< Of the body's origin.
    Quat rotation;
    std::uint32_t ticks = 1;  ///< The steps that are left.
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
    std::vector<Field> fields;  ///< All fields except the drags without a name, whose sum is `drag`.
    double drag = 0;
    /// The contacts and the trigger overlaps that have begun and not yet ended.
    std::vector<Pair> touches, in_triggers;

    /// The solver's and the broad phase's cached state, valid only for this `engine_version`. With it, a restored world
    /// continues bit for bit. Without it, every body starts awake and contacts have no warm start.
    std::vector<std::uint8_t> cache;
    std::vector<SavedJourney> journeys;
};

}  // namespace tumble::physics
