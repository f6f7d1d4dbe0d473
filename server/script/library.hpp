#pragma once

#include <span>

#include <lua.hpp>

namespace tumble::server::lua {

/// Fills a sandbox's globals with the parts of Lua's standard library that are safe, and with `vec`, `quat` and `json`.
/// `math` replaces the functions of those names.
void open_library(lua_State* state, std::span<const luaL_Reg> math = {});

}  // namespace tumble::server::lua
