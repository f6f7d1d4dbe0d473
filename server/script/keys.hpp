#pragma once

#include <string_view>
#include <tuple>

#include <lua.hpp>

// Lua's own order of keys differs from one run to the next. The sandbox's order is numbers, then strings by their
// bytes, then false and true. Tables and functions come last, by their addresses.
namespace tumble::server::lua {

/// A key's type, number and text. A long double holds every Lua integer and float exactly. The text is Lua's own.
using SortKey = std::tuple<int, long double, std::string_view>;

/// Nil comes before every key.
SortKey sort_key_of(lua_State* state, int key);

/// Pushes an array of a table's keys, and returns their count.
int push_sorted_keys(lua_State* state, int table);

/// Pushes the key that follows the one at `after`, which may be nil or no longer in the table. Nil if there is none.
/// It reads the whole table, and returns the count of its keys.
int scan_for_next_key(lua_State* state, int table, int after);

}  // namespace tumble::server::lua
