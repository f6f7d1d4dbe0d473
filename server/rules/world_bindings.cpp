#include "server/rules/world_bindings.hpp"

#include <array>

#include "protocol/message/descriptions.hpp"
#include "protocol/session/roles.hpp"
#include "server/rules/bindings.hpp"
#include "server/script/push.hpp"

namespace tumble::server::lua {
namespace {

constexpr std::string_view world_source =
#include "world_bindings.lua.inc"
    ;

void set_identity(lua_State* state, const BodyInfo& body) {
    set_key(state, "name", body.name);
    set_key(state, "tag", body.tag);
    set_key(state, "owner", body.owner);
}

int world_apply(lua_State* state) {
    Game& game = game_of(state);
    const PlayerId issuer = player_at(state, 2);
    const Command command = take_command(state);
    push_result(state, command, game.apply(command, issuer));
    return 1;
}

int world_memory(lua_State* state) {
    Sandbox::of(state).spend(command_cost / 2);
    push_memory(state, game_of(state).memory(body_at(state, 1)));
    return 1;
}

int world_set_memory(lua_State* state) {
    Sandbox::of(state).spend(command_cost);
    SetMemory set{body_at(state, 1), memory_key_at(state, 2)};
    if (!lua_isnoneornil(state, 3)) {
        const MemoryValue entry = memory_value_at(state, 3, set.key);
        set.value = entry.value, set.kind = entry.kind;
    }
    push_result(state, set, game_of(state).apply(set));
    return 0;
}

int world_players(lua_State* state) {
    lua_newtable(state);
    lua_Integer index = 0;
    for (const auto& [id, player] : game_of(state).players()) {
        Sandbox::of(state).spend(20);
        push_player(state, player);
        lua_rawseti(state, -2, ++index);
    }
    return 1;
}

/// The arguments are a topic, its data, and the recipient. With no recipient the message is broadcast.
int world_post(lua_State* state) {
    Game& game = game_of(state);
    Custom message{std::string(text_at(state, 1)), std::string(text_at(state, 2))};
    Sandbox::of(state).spend(command_cost / 2 + message.data.size() / 4);
    const Result<void> sent =
        lua_isnone(state, 3) ? game.broadcast(std::move(message)) : game.send(player_at(state, 3), std::move(message));
    if (!sent) raise(state, sent.error().message);
    return 0;
}

void set_event_body(lua_State* state, const char* key, BodyId id, const Game& game) {
    if (id == BodyId::None) return;
    lua_createtable(state, 0, 4);
    set_key(state, "id", id);
    if (const BodyInfo* body = game.recall(id)) set_identity(state, *body);
    lua_setfield(state, -2, key);
}

}  // namespace

void open_world(lua_State* state, Game** game) {
    open_world_api(state, game, world_apply);
    constexpr std::array<luaL_Reg, 4> natives{
        {{"players", world_players}, {"post", world_post}, {"memory", world_memory}, {"set_memory", world_set_memory}}};
    run_prelude(state, world_source, natives, static_cast<void*>(game));
    lua_pop(state, 1);
    open_match(state, game);
}

void push_player(lua_State* state, const PlayerInfo& player) {
    lua_createtable(state, 0, 7);
    set_key(state, "id", player.id);
    set_key(state, "name", player.name);
    set_key(state, "role", role_name(player.role));
    set_key(state, "account", player.account);
    set_key(state, "team", player.team);
    set_key(state, "bot", player.bot);
    lua_newtable(state);
    for (const auto& [key, value] : player.claims) set_key(state, key, value);
    lua_setfield(state, -2, "claims");
}

void push_command(lua_State* state, const Command& command) { push(state, command); }

void push_event(lua_State* state, const Event& event, const Game& game) {
    push(state, event);
    set_event_body(state, "a", event.a, game);
    set_event_body(state, "b", event.b, game);
}

}  // namespace tumble::server::lua
