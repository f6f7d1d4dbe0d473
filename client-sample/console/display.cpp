#include "client-sample/console/display.hpp"

#include <fmt/core.h>

#include "client-sample/console/words.hpp"
#include "protocol/json/write.hpp"
#include "protocol/message/descriptions.hpp"
#include "protocol/message/text.hpp"
#include "protocol/session/roles.hpp"
#include "sdk/core/names.hpp"

namespace tumble::console {
namespace {

constexpr std::size_t help_width = 79;

constexpr std::string_view overview = R"(Try:
  spawn sphere 0.5 name ball at 0 5 0 mass 2 restitution 0.8
  impulse ball 0 20 0

Looking around:
  list                 the bodies that can move
  joints               the joints
  values               the world's key-value state
  show BODY            all about one body
  events all|mine|off  which events to show
  stats                the server and the connection
  worlds               the server's worlds
  create NAME ...      make a world, empty or from a scene
  join NAME            go to another world
  say TOPIC [TEXT]     send a message to the world's rules
  input [KEY VALUE]... drive your body; alone, it stops
  wait SECONDS         hold back the next line
  help COMMAND         a command's options
  quit

For admins:
  clients              who is connected
  kick PLAYER [WHY]    close one of them
  pause|resume|reset|reload [WORLD], step [TICKS], delete WORLD

Changing the world (in metres, kilograms and seconds, with Y up; a line of JSON works too):
)";

/// Wraps the line before any option that would exceed the width.
std::string usage_text(std::string_view name, std::string_view arguments) {
    std::string text = "  " + std::string(name);
    while (!arguments.empty()) {
        const std::string_view part = arguments.substr(0, arguments.find(" ["));
        const std::size_t column = text.size() - (text.rfind('\n') + 1);
        text += (column + 1 + part.size() > help_width ? "\n      " : " ") + std::string(part);
        arguments.remove_prefix(std::min(part.size() + 1, arguments.size()));
    }
    return text + '\n';
}

/// Spells out the SHAPE, TYPE or FIELD among a command's arguments.
std::string choices_text(std::string_view arguments) {
    std::string text;
    for (const auto& [word, usages] :
         {std::pair("SHAPE", shape_usages()), {"TYPE", joint_usages()}, {"FIELD", field_usages()}}) {
        if (arguments.find(word) == std::string_view::npos) continue;
        text += std::string(word) + " is one of:\n";
        for (const Usage& usage : usages) text += usage_text(usage.name, usage.arguments);
    }
    return text;
}

/// A long shape is abbreviated, since a mesh would fill the screen.
std::string shape_text(const Shape& shape) {
    constexpr std::size_t max_bytes = 400;
    const std::string text = json::to_text(shape);
    return escape(text.size() > max_bytes ? std::string(first_bytes(text, max_bytes)) + "..." : text);
}

std::string vector_text(Vec3 v) { return fmt::format("{:7.2f} {:7.2f} {:7.2f}", v.x, v.y, v.z); }

std::string text_row(std::string_view label, std::string_view text) {
    return text.empty() ? "" : fmt::format("  {:<16} {}\n", label, escape(text));
}

std::string wheel_rows(const ReplicaBody& body) {
    std::string text;
    const VehicleState vehicle = body.vehicle().value_or(VehicleState{});
    for (const WheelState& wheel : vehicle.wheels) {
        text +=
            text_row("wheel", fmt::format("travel {:.3f}, steer {:.2f}, spin {:.1f}, slip {:.1f}{}", wheel.travel,
                                          wheel.steer, wheel.spin, wheel.slip, wheel.grounded ? "" : ", in the air"));
    }
    return text +
           text_row("engine", vehicle.rpm > 0 ? fmt::format("gear {}, {:.0f} rpm", vehicle.gear, vehicle.rpm) : "");
}

std::string owner_text(const Client& client, PlayerId owner) {
    if (owner == PlayerId::Server) return "server";
    return owner == client.player() ? "you" : fmt::format("player {}", static_cast<std::uint64_t>(owner));
}

}  // namespace

std::string help_text(std::string_view topic) {
    if (topic == "create")
        return usage_text("create NAME", settings_usage()) +
               usage_text("create NAME", "scene SCENE [seed N] [params JSON]");
    if (topic == "input")
        return usage_text("input", "[move X Y Z] [aim X Y Z] [held N] [pressed N] [jump N] [axes A B C D] [body BODY]");
    std::string text(overview);
    for (const Usage& command : command_usages()) {
        if (command.name == topic) return usage_text(command.name, command.arguments) + choices_text(command.arguments);
        const std::string_view required = std::string_view(command.arguments).substr(0, command.arguments.find(" ["));
        const bool fits = command.arguments.size() < help_width;
        text += usage_text(command.name, fits ? command.arguments : std::string(required) + " ...");
    }
    return text + choices_text("SHAPE");
}

std::string body_table(const Client& client) {
    constexpr std::string_view row = "{:<14} {:<12} {:<10} {:>23}  {:>23}\n";
    std::string text = fmt::format(row, "name", "shape", "owner", "position", "velocity");
    for (const ReplicaBody* body : client.replica().bodies()) {
        if (body->info.motion == Motion::Static) continue;
        const BodyState state = body->state();
        text += fmt::format(row, escape(body->info.name), reflect::member_names<Shape>[body->info.shape.index()],
                            owner_text(client, body->info.owner), vector_text(state.position),
                            state.asleep ? "asleep" : vector_text(state.velocity));
    }
    return text;
}

std::string joint_table(const Client& client) {
    constexpr std::string_view row = "{:<14} {:<12} {:<10} {:<14} {}\n";
    const Replica& replica = client.replica();
    std::string text = fmt::format(row, "name", "type", "owner", "a", "b");
    for (const auto& [id, joint] : replica.joints()) {
        text +=
            fmt::format(row, escape(joint.name), reflect::description<JointKind>[static_cast<std::size_t>(joint.kind)],
                        owner_text(client, joint.owner), escape(name_of(replica, joint.a)),
                        joint.b == BodyId::None ? "the world" : escape(name_of(replica, joint.b)));
    }
    return text;
}

std::string answer_text(const Replica& replica, const CommandResult& result) {
    std::string text;
    const std::vector<Hit> hits = result.hits.empty() && result.hit ? std::vector{*result.hit} : result.hits;
    for (const Hit& hit : hits) {
        text += fmt::format("hit {} at t = {:.4f}, point {}, normal {}\n", escape(name_of(replica, hit.body)), hit.t,
                            vector_text(hit.point), vector_text(hit.normal));
    }
    if (result.position) {
        text += fmt::format("position {:.4f}, speed {:.4f}, force {:.4g} N, torque {:.4g} N m\n", *result.position,
                            result.speed.value_or(0), result.force.value_or(0), result.torque.value_or(0));
    }
    for (const ContactPoint& contact : result.contacts) {
        text += fmt::format("touches {} at {}, normal {}, impulse {:.4g} N s\n", escape(name_of(replica, contact.body)),
                            vector_text(contact.point), vector_text(contact.normal), contact.impulse);
    }
    for (const BodyId body : result.bodies) text += "overlaps " + escape(name_of(replica, body)) + '\n';
    return text.empty() ? "nothing there\n" : text;
}

std::string body_details(const Client& client, const ReplicaBody& body) {
    const BodyInfo& info = body.info;
    const BodyState state = body.state();
    const Quat& turn = state.rotation;
    return fmt::format(
        "{} ({}): {}{}{}, {:.4g} kg, owner: {}\n"
        "  shape            {}\n  position         {}\n  rotation         {} {:7.2f}\n"
        "  velocity         {}\n  angular_velocity {}\n{}{}{}{}",
        escape(info.name), default_name(info.id), reflect::description<Motion>[static_cast<std::size_t>(info.motion)],
        info.trigger ? " trigger" : "",
        std::string(state.grounded ? ", grounded" : "") + (state.asleep ? ", asleep" : "") +
            (body.enabled() ? "" : ", disabled"),
        info.mass, owner_text(client, info.owner), shape_text(info.shape), vector_text(state.position),
        vector_text({turn.x, turn.y, turn.z}), turn.w, vector_text(state.velocity), vector_text(state.angular_velocity),
        text_row("ground", state.ground == BodyId::None ? "" : name_of(client.replica(), state.ground)),
        wheel_rows(body), text_row("tag", info.tag), text_row("data", info.data));
}

std::string event_text(const Replica& replica, const ControlEvent& event) {
    return fmt::format("[{}] {}: {}{}{}\n", event.tick, escape(name_of(replica, event.body)), escape(event.name),
                       event.data.empty() ? "" : " ", escape(event.data));
}

std::string event_text(const Replica& replica, const Event& event) {
    const std::string a = escape(name_of(replica, event.a));
    const std::string b = escape(name_of(replica, event.b));
    switch (event.kind) {
        case EventKind::ContactBegin:
            return fmt::format("[{}] {} hit {} at {:.1f} m/s ({:.1f} N s)\n", event.tick, b, a, event.speed,
                               event.impulse);
        case EventKind::ContactEnd: return fmt::format("[{}] {} came off {}\n", event.tick, b, a);
        case EventKind::TriggerEnter: return fmt::format("[{}] {} entered {}\n", event.tick, b, a);
        case EventKind::JointBreak:
            return fmt::format("[{}] {} broke\n", event.tick, escape(name_of(replica, event.joint)));
        case EventKind::OutOfBounds: return fmt::format("[{}] {} fell out of the world\n", event.tick, a);
        case EventKind::TriggerExit: break;
    }
    return fmt::format("[{}] {} left {}\n", event.tick, b, a);
}

std::string value_table(const Replica& replica) {
    std::string text;
    for (const auto& [key, value] : replica.values()) text += value_text({key, value});
    return text;
}

std::string value_text(const KeyValue& entry) {
    return escape(entry.key) + (entry.value.empty() ? " is gone" : " = " + escape(entry.value)) + '\n';
}

std::string message_text(const Custom& message) {
    return escape(message.topic) + (message.data.empty() ? "" : ": " + escape(message.data)) + '\n';
}

std::string world_text(const WorldInfo& world) {
    return fmt::format("{}: {} ticks a second, tick {}, bodies {}, players {}{}\n", escape(world.name),
                       world.settings.tick_rate, world.tick, world.bodies, world.players,
                       world.paused      ? ", paused"
                       : world.speed < 1 ? ", overloaded"
                                         : "");
}

std::string status_text(const WorldStatus& status) {
    if (!status.moved_to.empty()) return "Moving to " + escape(status.moved_to) + ".\n";
    if (status.replaced) return "Another world has taken its place. Join it again.\n";
    if (status.deleted) return "The world was deleted. Join another.\n";
    if (status.paused) return fmt::format("[{}] the world is paused\n", status.tick);
    return fmt::format("[{}] the world runs at {:.0f}% of real time\n", status.tick, 100 * status.speed);
}

std::string client_table(const ClientList& list) {
    constexpr std::string_view row = "{:<7} {:<16} {:<10} {:<22} {}\n";
    std::string text = fmt::format(row, "player", "name", "role", "address", "world");
    for (const ClientInfo& client : list.clients) {
        text += fmt::format(row, static_cast<std::uint64_t>(client.player), escape(client.name), role_name(client.role),
                            escape(client.address), escape(client.world));
    }
    return text;
}

std::string statistics_text(const Client& client, const Statistics& statistics) {
    const ClientCounters& counters = client.counters();
    return fmt::format(
        "server: up {:.0f} s, clients {}, worlds {}, bodies {}, ticks {} ({} late)\n"
        "you:    round trip {:.1f} ms, {} bytes in, {} out, snapshots {}, events {}\n",
        statistics.uptime, statistics.clients, statistics.worlds, statistics.bodies, statistics.ticks,
        statistics.late_ticks, 1000 * to_seconds(client.round_trip()), counters.bytes_received, counters.bytes_sent,
        counters.snapshots, counters.events);
}

}  // namespace tumble::console
