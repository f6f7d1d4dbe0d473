#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <variant>

#include "client-sample/console/terminal.hpp"
#include "sdk/core/names.hpp"

namespace tumble::console {

/// The console's user interface: it turns input lines into requests, and prints what the client receives.
class Frontend {
public:
    virtual ~Frontend() = default;

    virtual void take_line(const Result<std::string>& line) = 0;
    virtual void show_joined(const WorldInfo& world) = 0;
    virtual void show_result(RequestId request, const CommandResult& result) = 0;
};

/// Reads and prints JSON Lines, for programs.
std::unique_ptr<Frontend> make_json_frontend(Client& client, Terminal& terminal);

/// Reads typed commands and prints sentences, for people.
std::unique_ptr<Frontend> make_text_frontend(Client& client, Terminal& terminal);

using Request = std::variant<Command, Custom>;

/// Parses one command as a scene file has it, without the tick, or a "message" for the rules. The label is set even
/// if the line is refused.
Result<Request> parse_json_request(std::string_view line, json::Label& label);

}  // namespace tumble::console
