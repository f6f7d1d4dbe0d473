#pragma once

#include <lua.hpp>

namespace tumble::server::lua {

/// Fills a sandbox's globals with the parts of Lua's standard library that are safe, and with `vec`, `quat` and `json`.
void open_library(lua_State* state);

}  // namespace tumble::server::lua
