#pragma once

#include <string>
#include <string_view>

#include <lua.hpp>

namespace tumble::server::lua {

/// The name of the built-in chunks. Errors leave out their lines, which would mean nothing to a script's author.
inline constexpr std::string_view prelude_name = "prelude";

/// Whether the message starts with a script's file and line, as in "game.lua:12: ".
bool has_location(std::string_view message);

/// Puts the script's file and line before an error that is being raised. If other lines of the script led there,
/// they follow on the same line, innermost first. It runs no Lua code.
std::string describe_error(lua_State* state, std::string message);

}  // namespace tumble::server::lua
