#pragma once

#include <string>

#include <lua.hpp>

#include "protocol/json/document.hpp"

// A script's `json.encode` and `json.decode`.
namespace tumble::server::lua {

/// Encodes the value at `index`. It raises an error, with the path, unless the value is plain data.
std::string to_json(lua_State* state, int index);

void push_json(lua_State* state, const json::Value& value);

}  // namespace tumble::server::lua
