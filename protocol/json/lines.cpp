#include "tumble/protocol/json/lines.hpp"

#include <array>
#include <cinttypes>
#include <cstdio>

#include "tumble/protocol/json/read.hpp"
#include "tumble/protocol/json/write.hpp"
#include "tumble/protocol/message/descriptions.hpp"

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

Check read_label(const Value& value, Label& out) {
    switch (value.kind()) {
        case Kind::String: out.json = to_text(value.string()); return {};
        case Kind::Unsigned: out.json = to_text(value.whole()); return {};
        case Kind::Number: out.json = to_text(value.number()); return {};
        default: return mismatch("a string or a number", value);
    }
}

}  // namespace

Check read_command(const Value& value, Words envelope, Label& label, Command& command) {
    if (const Value* id = value.kind() == Kind::Object ? value.find("id") : nullptr) {
        if (Check fault = read_label(*id, label)) return inside("id", std::move(fault));
    }
    return read(value, command, envelope);
}

void begin_state(std::string& out, Tick tick, std::optional<std::uint64_t> hash) {
    begin_line(out, "state");
    write_key(out, "tick", tick);
    if (hash) write_hash(out, *hash);
    out += ",\"bodies\":[";
}

void add_body(std::string& out, std::string_view name, const BodyState& state) {
    separate(out);
    out += '{';
    write_key(out, "name", name);
    write_key(out, "position", state.position);
    write_key(out, "rotation", state.rotation);
    write_key(out, "velocity", state.velocity);
    write_key(out, "angular_velocity", state.angular_velocity);
    write_key(out, "asleep", state.asleep);
    out += '}';
}

void end_state(std::string& out) {
    out += ']';
    end_line(out);
}

void write_event(std::string& out, const Event& event, std::string_view name_a, std::string_view name_b) {
    begin_line(out, "event");
    write_key(out, "tick", event.tick);
    write_key(out, "event", event.kind);
    write_key(out, "a", name_a);
    write_key(out, "b", name_b);
    if (event.kind == EventKind::ContactBegin) {
        write_key(out, "point", event.point);
        write_key(out, "normal", event.normal);
        write_key(out, "speed", event.speed);
        write_key(out, "impulse", event.impulse);
    }
    end_line(out);
}

void write_result(std::string& out, const CommandResult& result, const Label& label, std::string_view body_name) {
    begin_line(out, "result");
    write_key(out, "tick", result.tick);
    if (!label.json.empty()) out += ",\"id\":" + label.json;
    write_key(out, "ok", result.ok());
    if (!result.ok()) write_key(out, "error", result.error);
    if (result.body != BodyId::None) write_key(out, "body", body_name);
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
