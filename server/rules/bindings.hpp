#pragma once

#include "server/rules/game.hpp"
#include "server/script/sandbox.hpp"

// What the native functions behind a script's `world` share. Each has a Game** as its first upvalue.
namespace tumble::server::lua {

/// The fixed charge for a command, in instructions. Its table is charged for separately.
inline constexpr std::size_t command_cost = 200;

inline Game* game_if_any(lua_State* state) { return *static_cast<Game**>(lua_touserdata(state, lua_upvalueindex(1))); }

inline Game& game_of(lua_State* state) {
    Game* game = game_if_any(state);
    if (game == nullptr) raise(state, "the world is not there while a script loads: use it from rules.start on");
    return *game;
}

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
