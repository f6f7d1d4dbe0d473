#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/message/event.hpp"
#include "protocol/message/plain_state.hpp"
#include "protocol/message/world_settings.hpp"

// What a client asks of a server and is told, besides commands. schema/session.fbs, admin.fbs and snapshot.fbs explain
// each field.
namespace tumble {

inline constexpr std::uint16_t default_port = 7777;
inline constexpr std::string_view default_world = "main";

/// Pairs an answer with its request.
using RequestId = std::uint32_t;

enum class Role : std::uint8_t { Spectator, Player, Admin };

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
    double min_impulse = 0;
    bool everywhere = false;

    static constexpr std::uint32_t bit_of(EventKind kind) { return 1U << static_cast<int>(kind); }
};

/// Bytes a second.
inline constexpr std::uint32_t min_budget = 4000;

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

struct InputReport {
    Tick received = 0;
    std::int32_t depth = 0;
    Tick applied = 0;
    BodyId body = BodyId::None;
    std::vector<PlainState> states;
    std::string refusal;
};

struct Statistics {
    double uptime = 0;
    std::uint32_t clients = 0;
    std::uint32_t worlds = 0;
    std::uint64_t bodies = 0;
    std::uint64_t ticks = 0;
    std::uint64_t late_ticks = 0;
    std::vector<std::uint64_t> tick_times;  ///< Item i counts the ticks of 2^(i/16) to 2^((i+1)/16) microseconds.
    std::uint64_t events_sent = 0;
    double cpu_time = 0;
    double step_time = 0;
};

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

enum class WorldAction : std::uint8_t { Pause, Resume, Step, Reset, Delete, Seek, Reload };

struct ControlWorld {
    std::string name{default_world};
    WorldAction action = WorldAction::Pause;
    std::uint32_t ticks = 1;
    Tick tick = 0;
};

}  // namespace tumble
