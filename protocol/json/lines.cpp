#include "protocol/json/lines.hpp"

#include <array>
#include <cinttypes>
#include <cstdio>

#include "protocol/json/read.hpp"
#include "protocol/json/write.hpp"
#include "protocol/message/descriptions.hpp"

namespace tumble::json {
namespace {

void begin_line(std::string& out, std::string_view type) {
    out += '{';
    write_key(out, "type", type);
}

void end_line(std::string& out) { out += "}\n"; }

/// In hexadecimal, since many JSON readers cannot hold a 64-bit number.
void write_hash(std::string& out, std::uint64_t hash) {
    std::array<char, 17> digits{};
    std::snprintf(digits.data(), digits.size(), "%016" PRIx64, hash);
    write_key(out, "hash", std::string_view(digits.data()));
}

Check read_label_value(const Value& value, Label& out) {
    switch (value.kind()) {
        case Kind::String: out.json = to_text(value.string()); return {};
        case Kind::Unsigned: out.json = to_text(value.whole()); return {};
        case Kind::Number: out.json = to_text(value.number()); return {};
        default: return mismatch("a string or a number", value);
    }
}

void write_hit(std::string& out, const Hit& hit, const Names& names) {
    write_key(out, "body", names.body(hit.body));
    write_key(out, "t", hit.t);
    write_key(out, "point", hit.point);
    write_key(out, "normal", hit.normal);
}

/// Adds a list of objects, each of whose keys `write_item` adds.
template <class Item>
void write_objects(std::string& out, std::string_view key, const std::vector<Item>& items, const auto& write_item) {
    out.append(",\"").append(key).append("\":[");
    for (const Item& item : items) {
        separate(out);
        out += '{';
        write_item(item);
        out += '}';
    }
    out += ']';
}

void write_vehicle(std::string& out, const VehicleState& vehicle) {
    write_objects(out, "wheels", vehicle.wheels, [&](const WheelState& wheel) {
        reflect::for_each_field<WheelState>(
            [&](const auto& field) { write_key(out, field.name, wheel.*field.member); });
    });
    if (vehicle.rpm > 0) write_key(out, "gear", vehicle.gear), write_key(out, "rpm", vehicle.rpm);
}

void write_answer(std::string& out, const CommandResult& result, Answer answer, const Names& names) {
    if (answer == Answer::Bodies) {
        std::vector<std::string> bodies(result.bodies.size());
        std::ranges::transform(result.bodies, bodies.begin(), names.body);
        write_key(out, "bodies", bodies);
        return;
    }
    if (answer == Answer::JointState) {
        write_key(out, "position", result.position);
        write_key(out, "speed", result.speed);
        write_key(out, "force", result.force);
        write_key(out, "torque", result.torque);
        return;
    }
    if (answer == Answer::Contacts) {
        return write_objects(out, "contacts", result.contacts, [&](const ContactPoint& contact) {
            write_key(out, "body", names.body(contact.body));
            write_key(out, "point", contact.point);
            write_key(out, "normal", contact.normal);
            write_key(out, "impulse", contact.impulse);
        });
    }
    if (result.moment) write_key(out, "moment", *result.moment);
    write_key(out, "hit", result.hit.has_value());
    if (result.hit) write_hit(out, *result.hit, names);
    if (answer == Answer::AllHits)
        write_objects(out, "hits", result.hits, [&](const Hit& hit) { write_hit(out, hit, names); });
}

}  // namespace

Check read_label(const Value& object, Label& label) {
    const Value* id = object.kind() == Kind::Object ? object.find("id") : nullptr;
    return id ? inside("id", read_label_value(*id, label)) : Check{};
}

Check read_command(const Value& value, Words envelope, Label& label, Command& command) {
    if (Check fault = read_label(value, label)) return fault;
    return read(value, command, envelope);
}

void begin_state(std::string& out, Tick tick, std::optional<std::uint64_t> hash) {
    begin_line(out, "state");
    write_key(out, "tick", tick);
    if (hash) write_hash(out, *hash);
    out += ",\"bodies\":[";
}

void add_body(std::string& out, const BodyInfo& info, const BodyState& state, const Names& names,
              const std::optional<VehicleState>& vehicle) {
    separate(out);
    out += '{';
    write_key(out, "name", info.name);
    write_key(out, "position", state.position);
    write_key(out, "rotation", state.rotation);
    write_key(out, "velocity", state.velocity);
    write_key(out, "angular_velocity", state.angular_velocity);
    write_key(out, "asleep", state.asleep);
    if (info.character) write_key(out, "grounded", state.grounded);
    if (state.ground != BodyId::None && names.body) {
        write_key(out, "ground", names.body(state.ground));
        write_key(out, "ground_normal", state.ground_normal);
    }
    if (vehicle) write_vehicle(out, *vehicle);
    if (!info.tag.empty()) write_key(out, "tag", info.tag);
    if (!info.data.empty()) write_key(out, "data", info.data);
    out += '}';
}

void end_state(std::string& out) {
    out += ']';
    end_line(out);
}

void write_event(std::string& out, const Event& event, const Names& names) {
    begin_line(out, "event");
    write_key(out, "tick", event.tick);
    write_key(out, "event", event.kind);
    const bool broke = event.kind == EventKind::JointBreak;
    write_key(out, "a", broke ? names.joint(event.joint) : names.body(event.a));
    if (!broke && event.kind != EventKind::OutOfBounds) write_key(out, "b", names.body(event.b));
    if (broke) write_key(out, "joint", names.joint(event.joint)), write_key(out, "point", event.point);
    if (event.kind == EventKind::ContactBegin) {
        write_key(out, "point", event.point);
        write_key(out, "normal", event.normal);
        write_key(out, "speed", event.speed);
        write_key(out, "impulse", event.impulse);
    }
    end_line(out);
}

void write_event(std::string& out, const ControlEvent& event, const Names& names) {
    begin_line(out, "control_event");
    write_key(out, "tick", event.tick);
    write_key(out, "body", names.body(event.body));
    write_key(out, "name", event.name);
    write_key(out, "data", event.data);
    end_line(out);
}

void write_result(std::string& out, const CommandResult& result, const Label& label, Answer answer,
                  const Names& names) {
    begin_line(out, "result");
    write_key(out, "tick", result.tick);
    if (!label.json.empty()) out += ",\"id\":" + label.json;
    write_key(out, "ok", result.ok());
    if (!result.ok()) write_key(out, "error", result.error);
    if (result.body != BodyId::None) write_key(out, "body", names.body(result.body));
    if (result.joint != JointId::None) write_key(out, "joint", names.joint(result.joint));
    if (result.ok() && answer != Answer::None) write_answer(out, result, answer, names);
    end_line(out);
}

void write_value(std::string& out, Tick tick, const KeyValue& entry) {
    begin_line(out, "value");
    write_key(out, "tick", tick);
    write_key(out, "key", entry.key);
    write_key(out, "value", entry.value);
    end_line(out);
}

void write_message(std::string& out, Tick tick, const Custom& message) {
    begin_line(out, "message");
    write_key(out, "tick", tick);
    write_key(out, "topic", message.topic);
    write_key(out, "data", message.data);
    end_line(out);
}

void write_summary(std::string& out, const Summary& summary) {
    begin_line(out, "summary");
    write_key(out, "ticks", summary.ticks);
    write_hash(out, summary.hash);
    write_key(out, "step_ms", summary.step_ms);
    write_key(out, "query_ms", summary.query_ms);
    end_line(out);
}

}  // namespace tumble::json
