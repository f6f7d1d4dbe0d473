#pragma once

#include <string>
#include <string_view>

#include <lua.hpp>

#include "protocol/message/basics.hpp"

namespace tumble::server::lua {

/// The name of the built-in chunks. Errors leave out their lines, which would mean nothing to a script's author.
inline constexpr std::string_view prelude_name = "prelude";

/// Makes the error of a Sandbox::run() name a file, which it does not if none of the script's code was running. Such an
/// error gets `place` before it, or if that is empty the name of the `script`.
Result<void> with_location(const Result<void>& done, const std::string& script, const std::string& place = {});

/// Puts the script's file and line before an error that is being raised. If other lines of the script led there,
/// they follow on the same line, innermost first. It runs no Lua code.
std::string describe_error(lua_State* state, std::string message);

}  // namespace tumble::server::lua
