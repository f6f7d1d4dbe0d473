#pragma once

#include "protocol/message/input.hpp"
#include "protocol/message/world_reader.hpp"
#include "server/script/sandbox.hpp"

namespace tumble::server::lua {

/// Reads the table of input at `index`, which becomes the top of the stack, into the result's `input` and `body`. Its
/// numbers are rounded to floats, as a client's are.
Result<PlayerInput> input_at(lua_State* state, int index, const WorldReader& world);

}  // namespace tumble::server::lua
