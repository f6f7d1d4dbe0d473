#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <variant>

#include "client-sample/console/terminal.hpp"
#include "sdk/core/names.hpp"

namespace tumble::console {

/// Stands between a client and whoever types: it takes lines, and prints what the client's handlers are told.
class Front {
public:
    virtual ~Front() = default;

    virtual void take_line(const Result<std::string>& line) = 0;
    virtual void show_joined(const WorldInfo& world) = 0;
    virtual void show_result(RequestId request, const CommandResult& result) = 0;
};

/// JSON Lines both ways, for programs.
std::unique_ptr<Front> make_json_front(Client& client, Terminal& terminal);

/// Words and sentences, for people.
std::unique_ptr<Front> make_text_front(Client& client, Terminal& terminal);

using Request = std::variant<Command, Custom>;

/// One command as a scene file has it, less the tick, or a "message" for the rules. The label is set even if the line
/// is refused.
Result<Request> parse_json_request(std::string_view line, json::Label& label);

}  // namespace tumble::console
