#pragma once

#include <lua.hpp>

#include "server/control/world_api.hpp"
#include "server/rules/game.hpp"

namespace tumble::server::lua {

/// Makes the globals `world`, `print`, `rules` and `state`. They act on `*game`, which is null outside a call.
void open_world(lua_State* state, Game** game);

// These push the arguments of a script's functions.
void push_player(lua_State* state, const PlayerInfo& player);
void push_command(lua_State* state, const Command& command);
void push_event(lua_State* state, const Event& event, const Game& game);

}  // namespace tumble::server::lua
