#pragma once

#include <string>
#include <string_view>

#include <lua.hpp>

// Saves a script's global `state` and its random generator as bytes. Tables may be shared or cyclic. Functions are left
// out, and so are all metatables except those of vectors and quats. Neither function runs any of the script's code, and
// the work of each is in proportion to the state, so both are meant for Sandbox::run_unmetered().
namespace tumble::server::lua {

std::string save_state(lua_State* state);

/// Refills the existing table `state`, so the script's references to it stay valid. Each other table is made as small
/// as Lua allows, and equal strings are shared. For damaged bytes it raises an error, and changes nothing.
void restore_state(lua_State* state, std::string_view saved);

}  // namespace tumble::server::lua
