#pragma once

#include <string>
#include <string_view>

#include <lua.hpp>

// A script's global `state` and its random numbers, as bytes. Tables may share parts or hold themselves. Functions are
// left out, and so are metatables, but for a vector's.
namespace tumble::server::lua {

std::string save_state(lua_State* state);

/// The table `state` stays the same one, so a script's own references to it hold. Raises an error at damaged bytes.
void restore_state(lua_State* state, std::string_view saved);

}  // namespace tumble::server::lua
