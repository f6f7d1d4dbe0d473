#pragma once

#include <lua.hpp>

// Lua's own order of keys differs from one run to the next. The sandbox's order is numbers, then strings by their
// bytes, then false and true. Tables and functions come last, by their addresses.
namespace tumble::server::lua {

/// Pushes an array of a table's keys, and returns their count.
int push_sorted_keys(lua_State* state, int table);

/// Pushes the key that follows the one at `after`, which may be nil or no longer in the table. Nil if there is none.
void push_next_key(lua_State* state, int table, int after);

}  // namespace tumble::server::lua
