#include "server/cli/test_bindings.hpp"

#include <array>
#include <cmath>
#include <iostream>

#include "protocol/message/descriptions.hpp"
#include "protocol/message/text.hpp"
#include "protocol/session/roles.hpp"
#include "server/assets/scene_file.hpp"
#include "server/control/input_table.hpp"
#include "server/rules/bindings.hpp"
#include "server/rules/world_bindings.hpp"
#include "server/script/json.hpp"
#include "server/script/plain_data.hpp"
#include "server/script/push.hpp"
#include "server/script/saving.hpp"
#include "server/sim/texts.hpp"

namespace tumble::server::lua {
namespace {

constexpr std::string_view test_source =
#include "test_bindings.lua.inc"
    ;

/// In instructions, so that a test which steps for ever meets its limit.
constexpr std::size_t step_cost = 2000;

TestContext& context_of(lua_State* state) {
    return *static_cast<TestContext*>(lua_touserdata(state, lua_upvalueindex(1)));
}

void raise_rules_error(lua_State* state, const Result<void>& done) {
    if (done) return;
    std::string& first = context_of(state).rules_error;
    if (first.empty()) first = done.error().message;
    raise(state, done.error().message);
}

/// Brings the world's records up to date, and raises any error of its rules.
TestWorld& collected_world(lua_State* state) {
    const std::unique_ptr<TestWorld>& world = context_of(state).world;
    if (!world) raise(state, "there is no world: call test.load first, in the same test.case");
    raise_rules_error(state, world->collect());
    return *world;
}

/// The first argument must be the id of a player, who may have left.
const TestWorld::Player& known_player(lua_State* state) {
    const TestWorld::Player* player = collected_world(state).find(player_at(state, 1));
    if (player == nullptr) raise(state, "no such player has joined");
    return *player;
}

PlayerId present_player(lua_State* state) {
    const TestWorld::Player& player = known_player(state);
    if (!player.present) raise(state, "the player " + quote(player.info.name) + " has left the world");
    return player.info.id;
}

/// Views an argument, and drops those after it.
PlainValue plain_argument(lua_State* state, int index) {
    lua_settop(state, index);
    if (!check_plain_data(state, index)) raise(state, "texts must be UTF-8");
    return PlainValue(state);
}

void raise_fault(lua_State* state, const Check& fault) {
    if (fault) raise(state, fault->message());
}

/// Returns what a function that may be refused gives for a refusal.
int push_refusal(lua_State* state, std::string_view reason) {
    lua_pushboolean(state, 0);
    push_text(state, reason);
    return 2;
}

/// The arguments are the scene's file, and a table whose `params` is already JSON.
int test_load(lua_State* state) {
    TestContext& context = context_of(state);
    if (context.world) collected_world(state);
    const std::filesystem::path file = context.folder / text_at(state, 1);
    Result<Scene> scene = load_scene(file, SimulationLimits{});
    if (!scene) raise(state, scene.error().message);
    const PlainValue options = plain_argument(state, 2);
    raise_fault(state, json::check_keys(options, reflect::choices("params", "seed")));
    raise_fault(state, json::read_key(options, "params", scene->params));
    raise_fault(state, json::read_key(options, "seed", scene->seed));
    raise_fault(state, check_params(scene->params, scene->seed));

    context.unload();
    auto world = TestWorld::create(std::move(*scene));
    if (!world) raise_rules_error(state, fail(escape(file.string()) + ": " + world.error().message));
    context.world = std::move(*world);
    context.game = &context.world->game();
    collected_world(state);
    return 0;
}

/// The arguments are the player's keys, and its claims as a list of names and values in turn.
int test_join(lua_State* state) {
    TestWorld& world = collected_world(state);
    PlayerInfo info;
    std::vector<std::string> claims;
    raise_fault(state, inside("claims", json::read(plain_argument(state, 2), claims)));
    for (std::size_t i = 0; i + 1 < claims.size(); i += 2) info.claims[claims[i]] = claims[i + 1];
    if (info.claims.contains("team")) info.team = info.claims["team"];

    const PlainValue keys = plain_argument(state, 1);
    raise_fault(state, json::check_keys(keys, reflect::choices("name", "role", "account", "claims", "team")));
    raise_fault(state, json::read_key(keys, "name", info.name));
    raise_fault(state, json::read_key(keys, "account", info.account));
    raise_fault(state, json::read_key(keys, "team", info.team));
    if (const std::optional<PlainValue> role = keys.find("role")) {
        std::size_t index = 0;
        raise_fault(state, inside("role", json::read_word(*role, role_names, index)));
        info.role = static_cast<Role>(index);
    }
    push(state, world.join(std::move(info)));
    collected_world(state);
    return 1;
}

int test_player(lua_State* state) {
    const TestWorld::Player& player = known_player(state);
    push_player(state, player.info);
    set_key(state, "present", player.present);
    if (!player.refusal.empty()) set_key(state, "refusal", player.refusal);
    return 1;
}

int test_leave(lua_State* state) {
    collected_world(state).leave(present_player(state));
    collected_world(state);
    return 0;
}

int test_input(lua_State* state) {
    const PlayerId player = present_player(state);
    TestWorld& world = collected_world(state);
    const double lag = lua_tonumber(state, 2);
    if (lua_type(state, 2) != LUA_TNUMBER || lag < 0 || std::isnan(lag)) raise(state, "lag: must be 0 or more ticks");
    const Result<PlayerInput> given = input_at(state, 3, world.game());
    if (!given) raise(state, given.error().message);
    world.set_input(player, given->input, given->body, lag);
    return 0;
}

int test_message(lua_State* state) {
    const PlayerId player = present_player(state);
    const Result<void> taken =
        collected_world(state).message(player, {std::string(text_at(state, 2)), std::string(text_at(state, 3))});
    collected_world(state);
    if (!taken) return push_refusal(state, taken.error().message);
    lua_pushboolean(state, 1);
    return 1;
}

int test_command(lua_State* state) {
    const PlayerId player = present_player(state);
    Command command;
    raise_fault(state, json::read(plain_argument(state, 2), command));
    lua_settop(state, 0);
    const CommandResult result = collected_world(state).command(player, command);
    collected_world(state);
    if (!result.ok()) return push_refusal(state, result.error);
    push(state, result);
    return 1;
}

int test_sees(lua_State* state) {
    const PlayerId player = present_player(state);
    const TestWorld& world = collected_world(state);
    BodyRef body;
    raise_fault(state, inside("body", json::read(plain_argument(state, 2), body)));
    // A misspelt name must not pass for a hidden body.
    if (world.game().find(body) == nullptr) raise(state, "there is no such body, hidden or not");
    push(state, world.sees(player, body));
    return 1;
}

int test_received(lua_State* state) {
    const std::vector<Custom>& inbox = known_player(state).inbox;
    lua_newtable(state);
    lua_Integer count = 0;
    for (const Custom& message : inbox) {
        if (!lua_isnil(state, 2) && message.topic != text_at(state, 2)) continue;
        lua_newtable(state);
        set_key(state, "topic", message.topic);
        set_key(state, "data", message.data);
        lua_rawseti(state, -2, ++count);
    }
    return 1;
}

int test_step(lua_State* state) {
    Sandbox::of(state).spend(step_cost);
    collected_world(state).step();
    collected_world(state);
    return 0;
}

/// Sets the keys of a request in the table at the top of the stack.
struct RequestKeys {
    lua_State* state;

    void operator()(const NewWorld& world) const {
        set_key(state, "type", "create_world");
        set_key(state, "name", world.name);
        if (!world.scene.empty()) set_key(state, "scene", world.scene);
        if (world.if_missing) set_key(state, "if_missing", true);
        set_key(state, "seed", world.seed);
        if (!world.params.empty()) set_decoded("params", world.params);
    }

    void operator()(const MovePlayer& move) const {
        set_key(state, "type", "move_player");
        set_key(state, "player", move.player);
        set_key(state, "world", move.world);
        set_key(state, "team", move.team);
    }

    void operator()(const KickPlayer& kick) const {
        set_key(state, "type", "kick");
        set_key(state, "player", kick.player);
        set_key(state, "reason", kick.reason);
    }

    void operator()(const Finish& finish) const {
        set_key(state, "type", "finish");
        set_decoded("result", finish.result);
    }

    void set_decoded(const char* key, const std::string& text) const {
        push_decoded(state, text);
        lua_setfield(state, -2, key);
    }
};

int test_requests(lua_State* state) {
    lua_newtable(state);
    lua_Integer count = 0;
    for (const ServerAction& request : collected_world(state).requests()) {
        lua_newtable(state);
        std::visit(RequestKeys{state}, request);
        lua_rawseti(state, -2, ++count);
    }
    return 1;
}

/// Copies the rules' state into the global `state`.
int test_copy_state(lua_State* state) {
    const Result<std::string> saved = collected_world(state).save();
    if (!saved) raise_rules_error(state, fail("the rules cannot save: " + saved.error().message));
    if (saved->empty()) return 0;
    const std::uint64_t own_random_state = Sandbox::of(state).random_state;
    restore_state(state, *saved);
    Sandbox::of(state).random_state = own_random_state;
    return 0;
}

int test_reload(lua_State* state) {
    const Result<void> reloaded = collected_world(state).reload();
    if (!reloaded) raise_rules_error(state, fail("the rules cannot resume: " + reloaded.error().message));
    collected_world(state);
    return 0;
}

int test_check_world(lua_State* state) {
    collected_world(state);
    return 0;
}

int test_print(lua_State* state) {
    std::cerr << escape(text_at(state, 1)) << '\n';
    return 0;
}

}  // namespace

void open_test(lua_State* state, TestContext& context) {
    open_world(state, &context.game);
    constexpr std::array<luaL_Reg, 15> natives{{{"load", test_load},
                                                {"join", test_join},
                                                {"player", test_player},
                                                {"leave", test_leave},
                                                {"input", test_input},
                                                {"message", test_message},
                                                {"command", test_command},
                                                {"sees", test_sees},
                                                {"received", test_received},
                                                {"step", test_step},
                                                {"requests", test_requests},
                                                {"copy_state", test_copy_state},
                                                {"reload", test_reload},
                                                {"check_world", test_check_world},
                                                {"print", test_print}}};
    run_prelude(state, test_source, natives, &context);
}

}  // namespace tumble::server::lua
