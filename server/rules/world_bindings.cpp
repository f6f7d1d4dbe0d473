#include "server/rules/world_bindings.hpp"

#include <array>

#include "protocol/json/read.hpp"
#include "protocol/message/descriptions.hpp"
#include "protocol/session/roles.hpp"
#include "server/rules/bindings.hpp"
#include "server/script/plain_data.hpp"
#include "server/script/push.hpp"

namespace tumble::server::lua {
namespace {

constexpr std::string_view world_source =
#include "world_bindings.lua.inc"
    ;

/// The charge for reading one of a body's children or wheels.
constexpr std::size_t part_cost = 10;

void set_identity(lua_State* state, const BodyInfo& body) {
    set_key(state, "name", body.name);
    set_key(state, "tag", body.tag);
    set_key(state, "owner", body.owner);
}

std::size_t count_children(const Shape& shape) {
    std::size_t count = 0;
    if (const auto* compound = std::get_if<Compound>(&shape)) {
        for (const CompoundChild& child : compound->children) count += 1 + count_children(child.shape);
    }
    return count;
}

int world_apply(lua_State* state) {
    Game& game = game_of(state);
    luaL_checktype(state, 1, LUA_TTABLE);
    const PlayerId issuer = player_at(state, 2);
    Sandbox::of(state).spend(command_cost);
    lua_settop(state, 1);
    if (!check_plain_data(state, 1)) raise(state, "a command's texts must be UTF-8");
    Command command;
    if (const Check fault = json::read(PlainValue(state), command)) raise(state, fault->message());
    lua_settop(state, 0);
    const CommandResult result = game.apply(command, issuer);
    if (!result.ok()) raise(state, std::string(reflect::member_names<Command>[command.index()]) + ": " + result.error);
    push(state, result);
    return 1;
}

int world_body(lua_State* state) {
    const Game& game = game_of(state);
    Sandbox::of(state).spend(command_cost / 2);
    const BodyInfo* body = lua_isinteger(state, 1) != 0 ? game.find(static_cast<BodyId>(lua_tointeger(state, 1)))
                                                        : game.find(std::string(text_at(state, 1)));
    if (body == nullptr) {
        lua_pushnil(state);
        return 1;
    }
    const BodyState now = game.state(body->id).value();
    const BodyDef def = game.definition(body->id).value();
    Sandbox::of(state).spend(part_cost * (count_children(def.shape) + (def.vehicle ? def.vehicle->wheels.size() : 0)));
    lua_createtable(state, 0, 40);
    set_fields(state, def);
    set_key(state, "id", body->id);
    set_key(state, "owner", body->owner);
    set_key(state, "mass", body->mass);
    set_key(state, "character", body->character);
    set_key(state, "character_settings", def.character);
    set_key(state, "asleep", now.asleep);
    set_key(state, "grounded", now.grounded);
    set_key(state, "ground", now.ground);
    if (now.ground != BodyId::None) set_key(state, "ground_normal", now.ground_normal);
    if (const std::optional<VehicleState> vehicle = game.vehicle(body->id)) set_fields(state, *vehicle);
    return 1;
}

int world_bodies(lua_State* state) {
    const Game& game = game_of(state);
    Sandbox::of(state).spend(2 * game.body_count());
    const auto tag = lua_isnoneornil(state, 1) ? std::nullopt : std::optional(text_at(state, 1));
    std::vector<BodyId> bodies = game.bodies();
    if (tag) std::erase_if(bodies, [&](BodyId body) { return game.find(body)->tag != *tag; });
    push(state, bodies);
    return 1;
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

int world_value(lua_State* state) {
    const Values& values = game_of(state).values();
    const auto found = values.find(text_at(state, 1));
    found == values.end() ? lua_pushnil(state) : push_text(state, found->second);
    return 1;
}

int world_tick(lua_State* state) {
    push(state, game_of(state).tick());
    return 1;
}

int world_tick_rate(lua_State* state) {
    push(state, game_of(state).settings().tick_rate);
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

int world_log(lua_State* state) {
    Sandbox::of(state).spend(command_cost / 2);
    if (Game* game = game_if_any(state)) game->log(text_at(state, 1));
    return 0;
}

int command_types(lua_State* state) {
    push(state, reflect::member_names<Command>);
    return 1;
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
    constexpr std::array<luaL_Reg, 10> natives{{{"apply", world_apply},
                                                {"body", world_body},
                                                {"bodies", world_bodies},
                                                {"players", world_players},
                                                {"value", world_value},
                                                {"tick", world_tick},
                                                {"tick_rate", world_tick_rate},
                                                {"post", world_post},
                                                {"log", world_log},
                                                {"command_types", command_types}}};
    run_prelude(state, world_source, natives, static_cast<void*>(game));
    lua_pop(state, 1);
    open_match(state, game);
}

void push_player(lua_State* state, const PlayerInfo& player) {
    lua_createtable(state, 0, 6);
    set_key(state, "id", player.id);
    set_key(state, "name", player.name);
    set_key(state, "role", role_name(player.role));
    set_key(state, "account", player.account);
    set_key(state, "team", player.team);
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

void push_input(lua_State* state, const PlayerInput& input) {
    lua_createtable(state, 0, 7);
    set_key(state, "body", input.body);
    set_key(state, "moment", input.moment);
    set_key(state, "move", input.input.move);
    set_key(state, "aim", input.input.aim);
    set_key(state, "held", input.input.held);
    set_key(state, "pressed", input.input.pressed);
    set_key(state, "jump", input.input.jump);
}

}  // namespace tumble::server::lua
