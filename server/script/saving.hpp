#pragma once

#include <string>
#include <string_view>

#include <lua.hpp>

// Saves a script's global `state` and its random generator as bytes. Tables may be shared or cyclic. Functions are left
// out, and so are all metatables except the vectors'.
namespace tumble::server::lua {

std::string save_state(lua_State* state);

/// Refills the existing table `state`, so the script's references to it stay valid. Raises an error for damaged bytes.
void restore_state(lua_State* state, std::string_view saved);

}  // namespace tumble::server::lua
