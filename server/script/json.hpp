#pragma once

#include <string>

#include <lua.hpp>

#include "protocol/json/document.hpp"

// A script's `json.encode` and `json.decode`.
namespace tumble::server::lua {

/// Encodes the value at `index`. It raises an error, with the path, unless the value is plain data.
std::string to_json(lua_State* state, int index);

/// A null becomes nil. An array is marked as one, so that it encodes as it was.
void push_json(lua_State* state, const json::Value& value);

/// Parses and pushes. Raises an error if the text is not JSON.
void push_decoded(lua_State* state, std::string text);

}  // namespace tumble::server::lua
