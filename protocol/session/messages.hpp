#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "tumble/protocol/message/command.hpp"
#include "tumble/protocol/message/event.hpp"
#include "tumble/protocol/message/world_settings.hpp"
#include "tumble/protocol/snapshot/plain_state.hpp"

// The tables of schema/session.fbs, admin.fbs and snapshot.fbs, where each field is explained.
namespace tumble {

inline constexpr std::uint32_t protocol_version = 1;
inline constexpr std::uint16_t default_port = 7777;
inline constexpr std::string_view default_world = "main";

/// Pairs an answer with its request.
using RequestId = std::uint32_t;

struct Hello {
    std::uint32_t version = 0;
    std::string name;
    std::vector<std::uint8_t> token;
    std::string admin_secret;
    bool resumable = false;
    std::uint64_t received = 0;
    std::string identity;
};

enum class Role : std::uint8_t { Spectator, Player, Admin };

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

enum class CloseReason : std::uint8_t {
    Left,
    ServerStopping,
    ServerFull,
    TimedOut,
    TooSlow,
    ProtocolError,
    UnsupportedVersion,
    ConnectionLost,
    Refused,
    Kicked,
};

struct Goodbye {
    CloseReason reason = CloseReason::Left;
    std::string detail;
};

/// The reason and its detail as a phrase for people.
std::string describe(const Goodbye& goodbye);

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

struct TickSpan {
    Tick first = 0;
    Tick last = 0;
};

struct WorldInfo {
    std::string name;
    WorldSettings settings;
    Tick tick = 0;
    std::uint32_t bodies = 0;
    std::uint32_t players = 0;
    double snapshot_rate = 0;
    bool paused = false;
    double speed = 1;
    std::optional<TickSpan> recording;
};

struct WorldStatus {
    Tick tick = 0;
    bool paused = false;
    double speed = 1;
    bool deleted = false;
    bool replaced = false;
};

struct WorldList {
    std::vector<WorldInfo> worlds;
    std::vector<std::string> scenes;
};

struct View {
    double radius = 0;  ///< 0 is the whole world.
    Vec3 center;
    BodyId body = BodyId::None;  ///< To centre on instead.
    bool operator==(const View&) const = default;
};

struct EventFilter {
    std::uint32_t kinds = 0xFFFF'FFFF;  ///< A sum of bit_of().
    double least_impulse = 0;
    bool everywhere = false;

    static constexpr std::uint32_t bit_of(EventKind kind) { return 1U << static_cast<int>(kind); }
};

/// Bytes a second.
inline constexpr std::uint32_t least_budget = 4000;

struct JoinWorld {
    std::string name{default_world};
    bool events = true;
    bool packed = false;
    bool velocities = false;
    std::uint32_t budget = 0;
    View view;
    EventFilter filter;
    bool predict = false;
};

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

struct InputReport {
    Tick received = 0;
    std::int32_t depth = 0;
    Tick applied = 0;
    BodyId body = BodyId::None;
    std::vector<PlainState> states;
    std::string refusal;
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
};

struct GetStatistics {};

struct Statistics {
    double uptime = 0;
    std::uint32_t clients = 0;
    std::uint32_t worlds = 0;
    std::uint64_t bodies = 0;
    std::uint64_t ticks = 0;
    std::uint64_t late_ticks = 0;
    std::vector<std::uint64_t> tick_times;  ///< The counts of a Histogram.
    std::uint64_t events_sent = 0;
    double cpu_time = 0;
    double step_time = 0;
};

struct ListClients {};

struct ClientInfo {
    PlayerId player = PlayerId::Server;
    std::string name;
    Role role = Role::Player;
    std::string address;
    std::string world;
};

struct ClientList {
    std::vector<ClientInfo> clients;
};

struct Kick {
    PlayerId player = PlayerId::Server;
    std::string reason;
};

enum class WorldAction : std::uint8_t { Pause, Resume, Step, Reset, Delete, Seek, Reload };

struct ControlWorld {
    std::string name{default_world};
    WorldAction action = WorldAction::Pause;
    std::uint32_t ticks = 1;
    Tick tick = 0;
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
