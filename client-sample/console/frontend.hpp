#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "client-sample/console/requests.hpp"
#include "client-sample/console/terminal.hpp"
#include "sdk/core/names.hpp"

namespace tumble::console {

/// The console's user interface: it turns input lines into requests, and prints what the client receives.
class Frontend {
public:
    virtual ~Frontend() = default;

    virtual void take_line(const Result<std::string>& line) = 0;
    virtual void show_joined(const WorldInfo& world) = 0;
    virtual void show_snapshot(Tick /*tick*/) {}
    virtual void show_result(RequestId request, const CommandResult& result) = 0;
};

/// Reads and prints JSON Lines, for programs.
std::unique_ptr<Frontend> make_json_frontend(Client& client, RequestTracker& requests, Terminal& terminal);

/// Reads typed commands and prints sentences, for people. With `observe`, its `join` takes no player's place.
std::unique_ptr<Frontend> make_text_frontend(Client& client, RequestTracker& requests, Terminal& terminal,
                                             bool observe);

/// Parses one command as a scene file has it, without the tick, or else a "message" for the rules, an "input" or a
/// "wait". The label is set even if the line is refused.
Result<Request> parse_json_request(std::string_view line, json::Label& label);

}  // namespace tumble::console
