#include <array>

#include "protocol/json/read.hpp"
#include "protocol/session/descriptions.hpp"
#include "server/control/input_table.hpp"
#include "server/rules/bindings.hpp"
#include "server/rules/world_bindings.hpp"
#include "server/script/plain_data.hpp"
#include "server/script/push.hpp"

namespace tumble::reflect {

template <>
inline constexpr auto description<server::NewWorld> =
    record("world", field("name", &server::NewWorld::name), field("scene", &server::NewWorld::scene),
           field("params", &server::NewWorld::params), field("seed", &server::NewWorld::seed),
           field("if_missing", &server::NewWorld::if_missing));

template <>
inline constexpr auto description<server::NewBot> =
    record("bot", field("name", &server::NewBot::name), field("team", &server::NewBot::team));

}  // namespace tumble::reflect

namespace tumble::server::lua {
namespace {

constexpr std::string_view match_source =
#include "match_bindings.lua.inc"
    ;

/// Reads the table at `index`, which becomes the top of the stack. `function` starts an error.
template <class Record>
Record record_at(lua_State* state, int index, const std::string& function) {
    luaL_checktype(state, index, LUA_TTABLE);
    lua_settop(state, index);
    if (!check_plain_data(state, index)) raise(state, function + ": its texts must be UTF-8");
    Record record;
    if (const Check fault = json::read(PlainValue(state), record)) raise(state, function + ": " + fault->message());
    return record;
}

std::string text_or_empty(lua_State* state, int index) {
    return lua_isnoneornil(state, index) ? std::string() : std::string(text_at(state, index));
}

/// Charges for a command, and raises its error if it has one. Returns 0, the number of results.
int charge_and_check(lua_State* state, const std::string& function, const Result<void>& done) {
    Sandbox::of(state).spend(command_cost);
    if (!done) raise(state, function + ": " + done.error().message);
    return 0;
}

int world_name(lua_State* state) {
    push(state, game_of(state).name());
    return 1;
}

void push_marker(lua_State* state, const Marker& marker) {
    push(state, marker);
    // push() cuts a text at the length of a message, and a marker's data may be longer.
    push_text(state, marker.data);
    lua_setfield(state, -2, "data");
}

int world_marker(lua_State* state) {
    const std::vector<Marker>& markers = game_of(state).markers();
    Sandbox::of(state).spend(command_cost / 4 + markers.size() / 4);
    const auto found = std::ranges::find(markers, text_at(state, 1), &Marker::name);
    found == markers.end() ? lua_pushnil(state) : push_marker(state, *found);
    return 1;
}

int world_markers(lua_State* state) {
    const std::vector<Marker>& markers = game_of(state).markers();
    const auto tag = lua_isnoneornil(state, 1) ? std::nullopt : std::optional(text_at(state, 1));
    Sandbox::of(state).spend(markers.size() / 4);
    lua_newtable(state);
    lua_Integer index = 0;
    for (const Marker& marker : markers) {
        if (tag && marker.tag != *tag) continue;
        Sandbox::of(state).spend(command_cost / 4);
        push_marker(state, marker);
        lua_rawseti(state, -2, ++index);
    }
    return 1;
}

int world_create(lua_State* state) {
    const Result<std::string> name = game_of(state).create_world(record_at<NewWorld>(state, 1, "create_world"));
    charge_and_check(state, "create_world", name.map([&](const std::string& text) { push(state, text); }));
    return 1;
}

int world_move_player(lua_State* state) {
    const PlayerId player = player_at(state, 1);
    return charge_and_check(
        state, "move_player",
        game_of(state).move_player(player, std::string(text_at(state, 2)), text_or_empty(state, 3)));
}

int world_kick(lua_State* state) {
    const PlayerId player = player_at(state, 1);
    return charge_and_check(state, "kick", game_of(state).kick(player, text_or_empty(state, 2)));
}

int world_add_bot(lua_State* state) {
    Game& game = game_of(state);
    const Result<PlayerInfo> bot =
        game.add_bot(lua_isnoneornil(state, 1) ? NewBot{} : record_at<NewBot>(state, 1, "add_bot"));
    charge_and_check(state, "add_bot", bot.map([&](const PlayerInfo& player) { push_player(state, player); }));
    return 1;
}

int world_set_input(lua_State* state) {
    Game& game = game_of(state);
    const PlayerId bot = player_at(state, 1);
    const auto set = [&](const PlayerInput& given) { return game.set_input(bot, given.input, given.body); };
    return charge_and_check(state, "set_input", input_at(state, 2, game).and_then(set));
}

int world_finish(lua_State* state) {
    const FinishOptions options{.again = lua_toboolean(state, 2) != 0};
    return charge_and_check(state, "finish", game_of(state).finish(std::string(text_at(state, 1)), options));
}

int world_set_team(lua_State* state) {
    const PlayerId player = player_at(state, 1);
    return charge_and_check(state, "set_team", game_of(state).set_team(player, text_or_empty(state, 2)));
}

int world_set_view(lua_State* state) {
    const PlayerId player = player_at(state, 1);
    return charge_and_check(state, "set_view", game_of(state).set_view(player, record_at<View>(state, 2, "set_view")));
}

int world_draw(lua_State* state) {
    Sandbox::of(state).spend(command_cost / 10);
    game_of(state).draw(record_at<DebugLine>(state, 1, "draw"));
    return 0;
}

}  // namespace

void open_match(lua_State* state, Game** game) {
    constexpr std::array<luaL_Reg, 12> natives{{{"name", world_name},
                                                {"marker", world_marker},
                                                {"markers", world_markers},
                                                {"create_world", world_create},
                                                {"move_player", world_move_player},
                                                {"kick", world_kick},
                                                {"add_bot", world_add_bot},
                                                {"set_input", world_set_input},
                                                {"finish", world_finish},
                                                {"set_team", world_set_team},
                                                {"set_view", world_set_view},
                                                {"draw", world_draw}}};
    run_prelude(state, match_source, natives, static_cast<void*>(game));
    lua_pop(state, 1);
}

}  // namespace tumble::server::lua
