#pragma once

#include <lua.hpp>

namespace tumble::server::lua {

/// string.find, as section 6.4.1 of Lua's manual describes it. Lua's own matcher calls no hook, and can take years over
/// a short string. This one charges the script for each step.
int find_pattern(lua_State* state);

}  // namespace tumble::server::lua
