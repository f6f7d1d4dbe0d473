#include "server/script/traceback.hpp"

#include <algorithm>
#include <vector>

#include "protocol/message/text.hpp"

namespace tumble::server::lua {
namespace {

/// Finding a frame takes time in proportion to its depth, so no more than this many are looked at.
constexpr int max_stack_levels = 256;

// With these an error fits in a line of the log, which is cut at 1000 bytes.
constexpr std::size_t max_traced_message_bytes = 500;
constexpr std::size_t max_traceback_bytes = 380;
constexpr std::size_t max_function_name_bytes = 40;

struct ScriptFrame {
    std::string file;
    int line = 0;
    std::string function;  ///< Empty if Lua does not know its name.
    int repeats = 1;

    [[nodiscard]] std::string place() const { return file + ':' + std::to_string(line); }
};

struct ScriptStack {
    std::vector<ScriptFrame> frames;  ///< Innermost first.
    bool whole = true;
};

ScriptStack script_stack(lua_State* state) {
    ScriptStack stack;
    lua_Debug call{};
    for (int level = 1; lua_getstack(state, level, &call) != 0; ++level) {
        stack.whole = level < max_stack_levels;
        if (!stack.whole) break;
        lua_getinfo(state, "Sln", &call);
        if (call.currentline < 0 || call.short_src == prelude_name) continue;
        ScriptFrame frame{call.short_src, call.currentline};
        if (call.name != nullptr) frame.function = first_bytes(call.name, max_function_name_bytes);
        if (!stack.frames.empty() && stack.frames.back().place() == frame.place() &&
            stack.frames.back().function == frame.function) {
            ++stack.frames.back().repeats;
        } else {
            stack.frames.push_back(std::move(frame));
        }
    }
    return stack;
}

std::string traceback_text(const ScriptStack& stack) {
    std::string text;
    for (const ScriptFrame& frame : stack.frames) {
        std::string item = (text.empty() ? "" : " < ") + frame.place();
        if (!frame.function.empty()) item += " in " + frame.function;
        if (frame.repeats > 1) item += " (" + std::to_string(frame.repeats) + " times)";
        if (text.size() + item.size() > max_traceback_bytes) return text + " < ...";
        text += item;
    }
    return stack.whole ? text : text + " < ...";
}

/// Whether the message starts with a script's file and line, as in "game.lua:12: ".
bool has_location(std::string_view message) {
    const std::size_t colon = message.find(':');
    if (colon == std::string_view::npos || !lower_case(message.substr(0, colon)).ends_with(".lua")) return false;
    const std::size_t end = message.find_first_not_of("0123456789", colon + 1);
    return end > colon + 1 && end != std::string_view::npos && message[end] == ':';
}

}  // namespace

Result<void> with_location(const Result<void>& done, const std::string& script, const std::string& place) {
    if (done) return {};
    const std::string& problem = done.error().message;
    if (problem.starts_with(script + ':') || has_location(problem)) return done;
    return fail((place.empty() ? script : place) + ": " + problem);
}

std::string describe_error(lua_State* state, std::string message) {
    if (const std::size_t end = message.find(": ");
        message.starts_with(std::string(prelude_name) + ':') && end != std::string::npos) {
        message.erase(0, end + 2);
    }
    const ScriptStack stack = script_stack(state);
    if (stack.frames.empty()) return message;
    const ScriptFrame& innermost = stack.frames.front();
    if (!message.starts_with(innermost.file + ':') && !has_location(message))
        message.insert(0, innermost.place() + ": ");
    const auto is_named = [&](const ScriptFrame& frame) { return message.starts_with(frame.place() + ':'); };
    if (std::ranges::all_of(stack.frames, is_named)) return message;
    if (message.size() > max_traced_message_bytes)
        message = std::string(first_bytes(message, max_traced_message_bytes)) + "...";
    return message + " [traceback: " + traceback_text(stack) + ']';
}

}  // namespace tumble::server::lua
