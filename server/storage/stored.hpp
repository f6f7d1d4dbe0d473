// Generated from protocol/schema by ./dev generate. Do not edit.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "protocol/session/messages.hpp"
#include "server/world/archive.hpp"

// The contents of checkpoints and recordings.
namespace tumble::server {

struct StoredVehicle {
    VehicleState state;
    float throttle = 0;
    float steer = 0;
    float brake = 0;
    float handbrake = 0;
};

struct StoredBody {
    BodyInfo info;            ///< The body's description, without its shape. Required.
    std::uint32_t shape = 0;  ///< An index into the world's `shapes`.
    Vec3 center;              ///< The centre of mass.
    Quat rotation;
    Vec3 velocity;
    Vec3 angular_velocity;
    Vec3 walk;                 ///< The velocity of a character's last Move.
    double jump = 0;           ///< The jump speed of a character's last Move.
    Vec3 drift;                ///< The part of a character's velocity that is not from walking.
    bool left_behind = false;  ///< A player made it, and has left it to the server.
    Vec3 stride;               ///< The walking velocity that a character has reached.
    std::optional<StoredVehicle> vehicle;
};

/// A force or a torque that has steps left to act.
struct StoredPush {
    BodyId body = BodyId::None;
    Vec3 force;
    Vec3 torque;
    Vec3 point;  ///< From the centre of mass, in the body's axes.
    std::uint32_t ticks = 0;
};

/// A MoveTo that has steps left: a kinematic body on its way to a pose.
struct StoredMoveTo {
    BodyId body = BodyId::None;
    Vec3 position;
    Quat rotation;
    std::uint32_t ticks = 0;
};

using BodyPair = std::array<BodyId, 2>;

/// How many fields players have added to a body, or with 0 to the whole world.
struct FieldCount {
    BodyId body = BodyId::None;
    std::uint32_t count = 0;
};

/// A file that a scene serves. It is read again from `path`.
struct StoredFile {
    FileInfo info;  ///< Required.
    std::string path;
};

/// What a reset builds, and the commands that run by themselves.
struct StoredScene {
    std::vector<BodyDef> bodies;
    std::vector<JointDef> joints;
    std::vector<AddField> fields;
    std::vector<TimedCommand> commands;
    /// Indices into the world's `shapes`: one for each of `bodies`, then one for each spawn in `commands`.
    std::vector<std::uint32_t> shapes;
    std::uint64_t commands_run = 0;
    Tick start = 0;
    std::vector<Prefab> prefabs;
    std::vector<SpawnPrefab> instances;
    std::vector<Marker> markers;
    std::vector<StoredFile> files;
    std::string params;
    std::optional<std::uint64_t> seed;
    std::string file;         ///< Where a reload reads the scene.
    std::string digest;       ///< A hash of the scene's files, which tells a reload whether they have changed.
    bool own_params = false;  ///< The world was started with parameters or a seed of its own, which a reload keeps.
};

struct StoredScript {
    std::string name;
    std::string source;
    std::string file;
    std::vector<KeyValue> modules;  ///< The sources of the files that it requires, by their paths.
};

/// A checkpoint, or a recording's keyframe. A keyframe has no players, rules, script or scene commands.
struct StoredWorld {
    std::string name;
    Tick tick = 0;
    WorldSettings settings;
    bool lasting = false;  ///< Whether the world stays when nobody is in it.
    bool paused = false;
    PlayerId creator = PlayerId::Server;
    std::vector<ReturningPlayer> players;
    std::optional<StoredScript> script;
    std::vector<std::uint8_t> rules;  ///< What its rules saved.
    std::vector<KeyValue> values;
    std::vector<ShapeFile> shapes;
    std::vector<StoredBody> bodies;  ///< Oldest first.
    std::vector<StoredJoint> joints;
    std::uint64_t births = 0;  ///< How many bodies the world has ever had.
    /// The last id that each empty slot had. The last slot in the list is reused first.
    std::vector<BodyId> vacant_bodies;
    std::vector<JointId> vacant_joints;
    std::vector<StoredPush> pushes;
    /// Every force field except the drags without a name, whose coefficients are summed in `drag`.
    std::vector<AddField> fields;
    double drag = 0;
    std::vector<FieldCount> player_fields;
    std::vector<BodyPair> touches;      ///< The contacts that have begun and not ended.
    std::vector<BodyPair> in_triggers;  ///< The trigger overlaps that have begun and not ended.
    StoredScene scene;
    /// The version of the engine that ran the world. Only that version reads `hash` and `cache`.
    std::uint32_t engine = 0;
    std::uint64_t hash = 0;
    std::vector<std::uint8_t> cache;  ///< The engine's cache, which warm-starts the solver.
    /// If a player made the world: the accounts of its identity and its address, whose quotas the world counts against.
    std::string creator_account;
    std::string creator_address;
    std::vector<StoredMoveTo> moves;
    std::optional<StoredScript> control;
    std::vector<SetMemory> memories;  ///< One for each key of each body's memory.
};

}  // namespace tumble::server
