// Generated from protocol/schema by ./dev generate. Do not edit.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "protocol/message/event.hpp"
#include "protocol/message/plain_state.hpp"
#include "protocol/message/world_settings.hpp"

// What a game asks of a server and is told, besides commands.
namespace tumble {

enum class Role : std::uint8_t { Spectator, Player, Admin };

struct ClientInfo {
    PlayerId player = PlayerId::Server;
    std::string name;
    Role role = Role::Player;
    std::string address;  ///< "192.0.2.1:50000". Behind a declared proxy, this is the forwarded address.
    std::string world;    ///< The world that the client has joined, if any.
};

struct ClientList {
    std::vector<ClientInfo> clients;  ///< Ordered by connection time, oldest first.
};

enum class WorldAction : std::uint8_t { Pause, Resume, Step, Reset, Delete, Seek, Reload };

/// Pauses, steps, resets or otherwise controls a world. Answered by CommandResult.
struct ControlWorld {
    std::string name{"main"};  ///< "main" if left out.
    WorldAction action = WorldAction::Pause;
    std::uint32_t ticks = 1;  ///< How many steps Step takes.
    Tick tick = 0;            ///< The tick that Seek goes to.
};

enum class CloseReason : std::uint8_t {
    Left,  ///< The client chose to go.
    ServerStopping,
    ServerFull,
    TimedOut,
    TooSlow,  ///< The client fell too far behind in reading.
    ProtocolError,
    UnsupportedVersion,
    ConnectionLost,  ///< The transport failed, or closed without a Goodbye. Never sent.
    Refused,         ///< The token or the admin secret was missing or not good.
    Kicked,
};

/// The last message from either side.
struct Goodbye {
    CloseReason reason = CloseReason::Left;
    std::string detail;
};

struct TickSpan {
    Tick first = 0;
    Tick last = 0;
};

/// The position, rotation and scale with which a scene has imported a level.
struct Placement {
    Vec3 position;  ///< Where the file's origin is, m.
    Quat rotation;
    double scale = 1;
    bool operator==(const Placement&) const = default;
};

/// One of a scene's files. The server's HTTP port has it at /files/HASH.
struct FileInfo {
    std::string name;        ///< The name that a body's `visual` calls it by, with "/" between folders.
    std::string hash;        ///< The SHA-256 of its bytes, as 64 hexadecimal digits in lower case.
    std::uint32_t size = 0;  ///< In bytes.
    /// For a level or a prefab's file, a bit for each glTF node, which is set if the node became a body or an instance
    /// of a prefab. Node n is bit n % 8 of byte n / 8. A body is drawn as its node and those below it, stopping at any
    /// other whose bit is set. A mesh that belongs to no body is decoration.
    std::vector<std::uint8_t> body_nodes;
    std::vector<Placement> placements;  ///< One for each import of the file. Draw its decoration once at each.
    bool operator==(const FileInfo&) const = default;
};

/// What a client's role and a world's policy let it do there. Ownership, caps and the rules may still refuse it.
struct Permissions {
    bool spawn = false;            ///< Spawn a dynamic body.
    bool spawn_character = false;  ///< Spawn a character.
    bool spawn_fixed = false;      ///< Spawn any other static or kinematic body.
    bool push = false;             ///< Apply forces, torques and impulses, move a character, and drive a vehicle.
    bool despawn = false;          ///< Despawn its own bodies.
};

struct WorldInfo {
    std::string name;
    WorldSettings settings;
    Tick tick = 0;
    std::uint32_t bodies = 0;
    std::uint32_t players = 0;
    double snapshot_rate = 0;  ///< Snapshots a second.
    bool paused = false;
    double speed = 1;  ///< How fast its time passes when it is not paused. Below 1, it is overloaded.
    /// Present if the world is a recording that is played back: the ticks that Seek can go to.
    std::optional<TickSpan> recording;
    std::vector<FileInfo> files;  ///< Since version 2, and only on joining: the files that its scene serves.
    /// Since version 2, and only in WorldList: what this client may do in the world.
    std::optional<Permissions> permissions;
};

/// Sent unasked to a world's clients when any field but `tick` changes.
struct WorldStatus {
    Tick tick = 0;
    bool paused = false;
    double speed = 1;      ///< How fast the world's time passes when it is not paused. Below 1, it is overloaded.
    bool deleted = false;  ///< The client is now in no world.
    /// With `deleted`: a Seek or a Reload has put another world of the same name in its place, so join again.
    bool replaced = false;
    /// Since version 2, and with `deleted`: the rules or a Reload have sent the player to this world, so join it.
    std::string moved_to;
};

struct WorldList {
    std::vector<WorldInfo> worlds;
    /// The scenes that CreateWorld can start: the gallery, and for an admin the server's folder of scenes.
    std::vector<std::string> scenes;
    /// Since version 2: those of the gallery's scenes that have rules, and so are games.
    std::vector<std::string> games;
    /// Since version 2: the names of the worlds that the client's token allows, but that do not exist.
    std::vector<std::string> missing;
    /// Since version 2: whether the client may create the first of `missing`, or any world if its token names none.
    bool may_create = true;
};

/// What a client sees of its world. Sent alone it replaces the view, and is answered by CommandResult.
struct View {
    double radius = 0;  ///< Metres. 0 is the whole world. The world's `max_view_radius` caps it.
    Vec3 center;
    /// If set, the centre is this body's position, and stays where it was last once the body has gone.
    BodyId body = BodyId::None;
    bool operator==(const View&) const = default;
};

struct EventFilter {
    std::uint32_t kinds = 0xFFFF'FFFF;  ///< Bit i lets through the EventKind whose value is i.
    double min_impulse = 0;  ///< In N s. A contact that begins with a smaller impulse is left out, and so is its end.
    /// Also lets through contacts and triggers with a body out of view, unless the world caps views.
    bool everywhere = false;

    /// The bit of `kinds` that lets this kind through.
    static constexpr std::uint32_t bit_of(EventKind kind) { return 1U << static_cast<int>(kind); }
};

/// Leaves the present world, if any, for another. Answered by Joined.
struct JoinWorld {
    std::string name{"main"};  ///< "main" if left out.
    bool events = true;        ///< Whether Changes carry events.
    bool packed = false;       ///< States come packed instead of plain.
    bool velocities = false;   ///< Asks for velocities in every packed state. Plain states always have them.
    std::uint32_t budget = 0;  ///< Bytes a second, at least 4,000. 0, or more than the server's cap, is that cap.
    View view;
    EventFilter filter;
    /// Asks for what prediction needs: velocities, each body's `traits`, and plain states of the bodies that are static
    /// and of the one that the client's input drives.
    bool predict = false;
    /// Since version 2, and for admins: joins without becoming a player, so the world's rules are not told.
    bool observe = false;
    bool debug_lines = false;  ///< Since version 2, and for admins: asks for the DebugLines that the rules draw.
    /// Since version 2: whether snapshots carry the state of vehicles' wheels. If not, a vehicle's wheels stay as they
    /// were when it came into view.
    bool wheels = true;
};

/// A line that the rules draw for admins. If its ends are the same, it is a point.
struct DebugLine {
    Vec3 from;                       ///< In world space. Required.
    Vec3 to;                         ///< In world space. Required.
    std::uint32_t color = 16776960;  ///< As 0xRRGGBB, in sRGB.
    double seconds = 0;              ///< How long it stays. With 0 it stays for one tick.
};

/// Since version 2. Sent unasked with JoinWorld's `debug_lines`, unless the client's link is behind.
struct DebugLines {
    Tick tick = 0;  ///< The first state to draw them with.
    std::vector<DebugLine> lines;
};

/// Totals count from the server's start, over all its worlds.
struct Statistics {
    double uptime = 0;  ///< In seconds.
    std::uint32_t clients = 0;
    std::uint32_t worlds = 0;
    std::uint64_t bodies = 0;
    std::uint64_t ticks = 0;
    std::uint64_t late_ticks = 0;  ///< The ticks that ended after the next was due, or were skipped.
    /// Item i counts the ticks whose work took from 2^(i/16) to 2^((i+1)/16) microseconds.
    std::vector<std::uint64_t> tick_times;
    std::uint64_t events_sent = 0;    ///< How many events this client was sent before this message.
    double cpu_time = 0;              ///< Seconds of processor time that the whole server has used.
    double step_time = 0;             ///< Seconds of processor time spent stepping worlds.
    std::uint64_t skipped_ticks = 0;  ///< The late ticks that were skipped. They are not among `ticks`.
};

/// What has become of a client's Inputs.
struct InputReport {
    Tick received = 0;  ///< The `tick` of the newest frame that has arrived.
    /// How many ticks the newest frame had to wait in the input buffer. Negative if it came late.
    std::int32_t depth = 0;
    Tick applied = 0;            ///< The `tick` of the newest frame that has been applied.
    BodyId body = BodyId::None;  ///< The body that the input drives, or 0.
    /// With JoinWorld's `predict`, the driven body's state. A character's velocity here excludes its walking.
    std::vector<PlainState> states;
    std::string refusal;  ///< Why the input of the last tick drove nothing, if it was refused.
};

}  // namespace tumble
