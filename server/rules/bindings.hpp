#pragma once

#include "server/control/world_api.hpp"
#include "server/rules/game.hpp"

// What the native functions behind a script's `world` share. Each has a Game** as its first upvalue.
namespace tumble::server::lua {

inline Game& game_of(lua_State* state) { return world_of<Game>(state); }

/// Reads a player's id, or a table that has an `id`. Nil means the server.
inline PlayerId player_at(lua_State* state, int index) {
    if (lua_istable(state, index)) {
        lua_getfield(state, index, "id");
        lua_replace(state, index);
    }
    return static_cast<PlayerId>(luaL_optinteger(state, index, 0));
}

/// Adds the functions for markers, matches, teams, views and debug lines to `world`.
void open_match(lua_State* state, Game** game);

}  // namespace tumble::server::lua
