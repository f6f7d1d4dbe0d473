#pragma once

#include <cstdint>

#include <lua.hpp>

// A saved state is a version, the random state, and then each table in the order in which it was first met: its kind,
// its keys and values, and End. A table that is a key or a value is its number in that order.
namespace tumble::server::lua {

/// Version 1 had no RepeatedString, Quat or Array.
inline constexpr std::uint32_t state_version = 2;

/// An Array is followed by its mark, in 32 bits.
enum class TableKind : std::uint8_t { Plain, Vector, Quat, Array };

/// A String is followed by its size and its bytes. A RepeatedString is followed by the number of an earlier String.
enum class StateTag : std::uint8_t { End, False, True, Integer, Float, String, Table, RepeatedString };

/// Pushes the global `state`, after making it a table if it is nil. Raises an error if it is anything else.
void push_state_table(lua_State* state);

}  // namespace tumble::server::lua
