#include "client-sample/bots/bot_script.hpp"

#include "client-sample/bots/bot_world.hpp"
#include "protocol/message/text.hpp"
#include "server/assets/asset_files.hpp"
#include "server/assets/scene_file.hpp"
#include "server/control/input_table.hpp"
#include "server/control/world_api.hpp"
#include "server/script/library.hpp"
#include "server/script/modules.hpp"
#include "server/script/traceback.hpp"

template <>
inline constexpr std::string_view tumble::server::lua::first_call<tumble::bots::BotWorld> = "within the bot's function";

namespace tumble::bots {
namespace {

namespace lua = server::lua;

constexpr std::string_view bot_prelude =
#include "bot_script.lua.inc"
    ;

/// Loading gets this many times the budget of a call, as it does for rules.
constexpr double loading_budget_scale = 10;

// Keys in Lua's registry.
constexpr const char* function_key = "tumble.bot";
constexpr const char* memory_key = "tumble.bot_memory";

int bot_query(lua_State* state) {
    auto& world = lua::world_of<BotWorld>(state);
    const Command command = lua::take_command(state);
    lua::push_result(state, command, world.query(command));
    return 1;
}

int bot_memory(lua_State* state) {
    lua::push_memory(state, lua::world_of<BotWorld>(state).memory(lua::body_at(state, 1)));
    return 1;
}

}  // namespace

Result<server::Script> read_bot_script(const std::filesystem::path& file) {
    if (!file.has_filename()) return fail("must name a file");
    return server::read_script({.name = file.filename().string(), .file = file})
        .and_then([](const server::Script& script) { return BotScript(script, 0).load().map([&] { return script; }); });
}

std::map<std::string, std::filesystem::path> gallery_bot_scripts() {
    std::map<std::string, std::filesystem::path> files;
    for (const std::string& game : server::gallery_names()) {
        const std::filesystem::path file = std::filesystem::path(server::gallery_folder) / (game + "_bot.lua");
        if (server::is_asset(file)) files[game] = file;
    }
    return files;
}

struct BotScript::State {
    explicit State(const server::Script& script) : modules(script.name, script.modules) {}

    lua::Modules modules;
    lua::Sandbox sandbox{{}, {}};
    BotWorld* world = nullptr;  ///< Null outside a call.
};

BotScript::BotScript(const server::Script& script, std::uint64_t seed)
    : script_(script), state_(std::make_unique<State>(script)) {
    state_->sandbox.random_state = seed;
}

BotScript::~BotScript() = default;

Result<void> BotScript::load() {
    state_->sandbox.reset_budget(loading_budget_scale);
    return located(state_->sandbox.run([&](lua_State* state) {
        lua::open_library(state);
        lua::open_world_api(state, &state_->world, bot_query);
        constexpr std::array<luaL_Reg, 1> natives{{{"memory", bot_memory}}};
        lua::run_prelude(state, bot_prelude, natives, static_cast<void*>(&state_->world));
        state_->modules.open(state);
        lua::load_chunk(state, script_.source, script_.name);
        lua_call(state, 0, 1);
        if (!lua_isfunction(state, -1)) lua::raise(state, "must return `function(body, memory)`");
        lua_setfield(state, LUA_REGISTRYINDEX, function_key);
        lua_newtable(state);
        lua_setfield(state, LUA_REGISTRYINDEX, memory_key);
    }));
}

Result<PlayerInput> BotScript::call(BotWorld& world, BodyId body) {
    PlayerInput given;
    state_->sandbox.reset_budget();
    state_->world = &world;
    const Result<void> done = state_->sandbox.run([&](lua_State* state) {
        lua_getfield(state, LUA_REGISTRYINDEX, function_key);
        lua::push_body(state, world, body);
        lua_getfield(state, LUA_REGISTRYINDEX, memory_key);
        lua_call(state, 2, 1);
        const Result<PlayerInput> read = lua::input_at(state, lua_gettop(state), world);
        if (!read) lua::raise(state, "what it returned is wrong: " + read.error().message);
        given = *read;
    });
    state_->world = nullptr;
    return located(done).map([&] { return given; });
}

Result<void> BotScript::located(const Result<void>& done) const {
    if (done) return done;
    return fail(escape(lua::with_location(done, script_.name).error().message));
}

}  // namespace tumble::bots
