#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "protocol/message/command.hpp"
#include "protocol/message/session.hpp"
#include "protocol/session/version.hpp"

// The tables of schema/session.fbs, admin.fbs and snapshot.fbs that only the two ends of the wire see.
namespace tumble {

struct Hello {
    std::uint32_t version = 0;
    std::string name;
    std::vector<std::uint8_t> token;
    std::string admin_secret;
    bool resumable = false;
    std::uint64_t received = 0;
    std::string identity;
};

struct Welcome {
    std::uint32_t version = 0;
    PlayerId player = PlayerId::Server;
    double timeout = 0;
    Role role = Role::Player;
    double grace = 0;
};

struct ResumeToken {
    std::vector<std::uint8_t> token;
};

struct Received {
    std::uint64_t bytes = 0;
};

struct Ping {
    std::uint64_t stamp = 0;
};

struct Pong {
    std::uint64_t stamp = 0;
    bool echo = false;
};

struct CreateWorld {
    std::string name;
    WorldSettings settings;
    std::string scene;
};

struct ListWorlds {};

struct Joined {
    WorldInfo world;
    std::uint32_t in_view = 0;
    bool packed = false;
    bool velocities = false;
    std::vector<std::int32_t> fall;
    std::vector<KeyValue> values;
};

struct LeaveWorld {};

/// The table Command.
struct RunCommand {
    Command action;
};

using ShapeId = std::uint32_t;

struct ShapeFile {
    Shape shape;
};

struct ShapePiece {
    ShapeId id = 0;
    std::uint32_t size = 0;
    std::vector<std::uint8_t> bytes;
};

struct Changes {
    Tick tick = 0;
    std::vector<BodyInfo> spawned;
    std::vector<PlainState> states;
    std::vector<Event> events;
    std::vector<BodyId> despawned;
    std::vector<BodyId> released;
    std::vector<JointInfo> joints_added;
    std::vector<JointId> joints_removed;
    std::vector<BodyId> left;
    std::vector<ShapePiece> shapes;
    std::vector<ShapeId> shape_ids;
    std::vector<std::uint8_t> packed;
    std::uint32_t skipped_contacts = 0;
    std::vector<BodyLabel> labels;
    std::vector<KeyValue> values;

    [[nodiscard]] bool alters_roster() const { return !spawned.empty() || !despawned.empty() || !left.empty(); }
    [[nodiscard]] bool empty() const;

    /// Keeps its memory.
    void clear();
};

struct InputFrame {
    Tick tick = 0;
    Point move{};
    Point aim{};
    std::uint32_t held = 0;
    std::uint32_t pressed = 0;
    float jump = 0;
    float lag = 0;
};

struct Inputs {
    RequestId join = 0;
    BodyId body = BodyId::None;
    std::vector<InputFrame> frames;
};

struct Snapshot {
    Tick tick = 0;
    RequestId join = 0;
    std::uint32_t parts = 1;
    std::vector<PlainState> states;
    std::uint32_t roster = 0;
    std::optional<std::uint32_t> checksum;
    std::vector<std::uint8_t> packed;
    std::uint32_t packed_sum = 0;
    std::optional<InputReport> input;
    std::vector<std::uint8_t> teleports;
    Tick input_teleported = 0;
};

struct GetStatistics {};

struct ListClients {};

struct Kick {
    PlayerId player = PlayerId::Server;
    std::string reason;
};

using Payload =
    std::variant<Hello, Welcome, Goodbye, Ping, Pong, CreateWorld, ListWorlds, WorldList, JoinWorld, Joined, LeaveWorld,
                 RunCommand, CommandResult, Changes, Snapshot, GetStatistics, Statistics, ResumeToken, Received, View,
                 ListClients, ClientList, Kick, ControlWorld, WorldStatus, Custom, Inputs>;

struct Message {
    RequestId request = 0;
    Payload payload;
};

}  // namespace tumble
