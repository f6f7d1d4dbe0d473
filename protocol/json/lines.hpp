#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "protocol/message/command.hpp"
#include "protocol/message/event.hpp"
#include "protocol/message/fault.hpp"

/// The JSON Lines that `tumble simulate` and the console client share. Each writer appends one whole line.
namespace tumble::json {

class Value;

/// A command's "id", a string or a number, which its result repeats.
struct Label {
    std::string json;  ///< Empty if the command has none.
    bool operator==(const Label&) const = default;
};

/// Reads the "id" of an object that has one.
Check read_label(const Value& object, Label& label);

/// Reads a command and its "id". `envelope` must list "id" and any key that the caller reads.
/// The label is set even if the command is then refused.
Check read_command(const Value& value, std::span<const std::string_view> envelope, Label& label, Command& command);

/// Gives the names by which the lines refer to bodies and joints.
struct Names {
    std::function<std::string(BodyId)> body;
    std::function<std::string(JointId)> joint;
};

/// A state line is written as `begin_state`, `add_body` for each body, and `end_state`. A client has no hash.
void begin_state(std::string& out, Tick tick, std::optional<std::uint64_t> hash);
void add_body(std::string& out, const BodyInfo& info, const BodyState& state, const Names& names = {},
              const std::optional<VehicleState>& vehicle = {});
void end_state(std::string& out);

void write_event(std::string& out, const Event& event, const Names& names);
void write_event(std::string& out, const ControlEvent& event, const Names& names);
void write_result(std::string& out, const CommandResult& result, const Label& label, Answer answer, const Names& names);
void write_value(std::string& out, Tick tick, const KeyValue& entry);
void write_message(std::string& out, Tick tick, const Custom& message);

struct Summary {
    Tick ticks = 0;
    std::uint64_t hash = 0;
    double step_ms = 0;   ///< The mean time of a step.
    double query_ms = 0;  ///< The total time of all queries.
};

void write_summary(std::string& out, const Summary& summary);

}  // namespace tumble::json
