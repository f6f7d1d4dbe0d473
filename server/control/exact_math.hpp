#pragma once

#include <span>
#include <string>
#include <string_view>

#include <lua.hpp>

// The C library's functions differ between platforms in their last bits. These use only operations that IEEE 754 rounds
// exactly, and are accurate to about 1e-12.
namespace tumble::server::lua {

/// Replacements for those of Lua's `math` that are not exact.
std::span<const luaL_Reg> exact_math();

/// Lua's `^` calls the C library, and has no hook for two numbers. So this rewrites each `a ^ b` as `a ^ nil ^ b`,
/// which keeps its precedence and is left to the metamethods that open_exact_powers() makes.
std::string with_exact_powers(std::string_view source);
void open_exact_powers(lua_State* state);

}  // namespace tumble::server::lua
