#pragma once

#include <cstddef>
#include <optional>

#include <lua.hpp>

// Which tables are arrays to JSON. A table alone cannot say that it is an empty array, or one with nulls, so the
// sandbox keeps a mark beside each array that it decodes. A script cannot see the mark.
namespace tumble::server::lua {

/// Call it once, before the other functions.
void open_array_marks(lua_State* state);

/// Marks the table as an array, in which any of the first `nullable` items may be nil.
void mark_array(lua_State* state, int table, std::size_t nullable = 0);

/// The `nullable` that the table was marked with, if it was.
std::optional<std::size_t> array_mark(lua_State* state, int table);

/// The table's length as an array, or empty if it is an object. An array's keys are 1 to N, apart from those that its
/// mark lets be nil. N may be 0 only if it has a mark.
std::optional<std::size_t> array_length(lua_State* state, int table);

}  // namespace tumble::server::lua
