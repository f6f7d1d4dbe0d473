#pragma once

#include "protocol/session/messages.hpp"
#include "server/world/archive.hpp"

// The tables of schema/storage.fbs, where each field is explained.
namespace tumble::server {

struct StoredBody {
    BodyInfo info;
    std::uint32_t shape = 0;
    Vec3 center;
    Quat rotation;
    Vec3 velocity;
    Vec3 angular_velocity;
    Vec3 walk;
    double jump = 0;
    Vec3 drift;
};

struct JointEnd {
    Vec3 anchor;
    Quat frame;
};

struct Freedom {
    std::optional<float> low, high;
    float speed = 0, max_force = 0;
    float stiffness = 0, damping = 0, rest = 0;
    float value = 0;
};

struct StoredJoint {
    JointInfo info;
    JointEnd a, b;
    std::optional<float> break_force;
    Freedom first, second;
};

struct StoredPush {
    BodyId body = BodyId::None;
    Vec3 force, torque, point;
    std::uint32_t ticks = 0;
};

using BodyPair = std::array<BodyId, 2>;

struct FieldCount {
    BodyId body = BodyId::None;
    std::uint32_t count = 0;
};

struct TimedCommand {
    Tick tick = 0;
    Command action;
};

struct StoredScene {
    std::vector<BodyDef> bodies;
    std::vector<JointDef> joints;
    std::vector<AddField> fields;
    std::vector<TimedCommand> commands;
    std::vector<std::uint32_t> shapes;
    std::uint64_t commands_run = 0;
    Tick start = 0;
};

struct StoredScript {
    std::string name, source, file;
};

struct StoredWorld {
    std::string name;
    Tick tick = 0;
    WorldSettings settings;
    bool lasting = false;
    bool paused = false;
    PlayerId creator = PlayerId::Server;
    std::vector<ReturningPlayer> players;
    std::optional<StoredScript> script;
    std::vector<std::uint8_t> rules;
    std::vector<KeyValue> values;

    std::vector<ShapeFile> shapes;
    std::vector<StoredBody> bodies;
    std::vector<StoredJoint> joints;
    std::uint64_t births = 0;
    std::vector<BodyId> vacant_bodies;
    std::vector<JointId> vacant_joints;
    std::vector<StoredPush> pushes;
    std::vector<AddField> fields;
    double drag = 0;
    std::vector<FieldCount> player_fields;
    std::vector<BodyPair> touches, in_triggers;
    StoredScene scene;

    std::uint32_t engine = 0;
    std::uint64_t hash = 0;
    std::vector<std::uint8_t> cache;
};

}  // namespace tumble::server
