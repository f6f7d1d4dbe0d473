#include "server/control/script_control.hpp"

#include <memory>
#include <optional>

#include "server/control/exact_math.hpp"
#include "server/control/loaded_state.hpp"
#include "server/control/world_api.hpp"
#include "server/script/library.hpp"
#include "server/script/modules.hpp"
#include "server/script/traceback.hpp"

namespace tumble::server::lua {

template <>
inline constexpr std::string_view first_call<ControlContext> = "within `control`";

namespace {

constexpr std::string_view script_control_source =
#include "script_control.lua.inc"
    ;

/// The same on every server, so that a script which works on one works on all.
constexpr ScriptLimits control_limits{.instructions = 200'000, .bytes = 8 << 20};

/// Loading gets this many times the instructions of a call.
constexpr double loading_budget_scale = 50;

int control_apply(lua_State* state) {
    auto& world = world_of<ControlContext>(state);
    const Command command = take_command(state);
    push_result(state, command, world.apply(command));
    return 1;
}

int control_emit(lua_State* state) {
    Sandbox::of(state).spend(command_cost);
    const Result<void> emitted =
        world_of<ControlContext>(state).emit(std::string(text_at(state, 1)), std::string(text_at(state, 2)));
    if (!emitted) raise(state, "emit: " + emitted.error().message);
    return 0;
}

Memory memory_at(lua_State* state, int table) {
    Memory memory;
    // One key too many is enough for the simulation to refuse it.
    for (lua_pushnil(state); memory.size() <= max_memory_keys && lua_next(state, table) != 0; lua_pop(state, 1)) {
        std::string key = memory_key_at(state, -2);
        const MemoryValue entry = memory_value_at(state, -1, key);
        memory.emplace(std::move(key), entry);
    }
    return memory;
}

class ScriptControl {
public:
    ScriptControl(std::string name, std::string_view source, const Modules::Sources& modules, ControlSide side)
        : name_(std::move(name)), source_(with_exact_powers(source)), limits_(control_limits) {
        for (const auto& [path, text] : modules) sources_[path] = with_exact_powers(text);
        if (side == ControlSide::Client) limits_.instructions *= 2, limits_.bytes *= 2;
    }

    Result<void> load() {
        Loaded& script = script_.emplace(*this);
        script.sandbox.reset_budget(loading_budget_scale);
        const Result<void> loaded = script.sandbox.run([&](lua_State* state) {
            open_library(state, exact_math());
            open_exact_powers(state);
            open_world_api(state, &world_, control_apply);
            constexpr std::array<luaL_Reg, 1> natives{{{"emit", control_emit}}};
            run_prelude(state, script_control_source, natives, static_cast<void*>(&world_));
            script.modules.open(state);
            script.state.ignore_library(state);
            load_chunk(state, source_, name_);
            lua_call(state, 0, 0);
            if (lua_getglobal(state, "control") != LUA_TFUNCTION)
                raise(state, "must define `function control(body, input, memory)`");
            script.state.record(state);
        });
        if (!loaded) script_.reset();
        return with_location(loaded, name_);
    }

    Result<void> call(ControlContext& world, const PlayerInput& input, Memory& memory) {
        if (Result<void> loaded = script_ ? Result<void>{} : load(); !loaded) return loaded;
        Sandbox& sandbox = script_->sandbox;
        sandbox.reset_budget();
        sandbox.random_state = world.tick() * 0x2545'F491'4F6C'DD1D + static_cast<std::uint64_t>(input.body);
        world_ = &world;
        const Result<void> done = sandbox.run([&](lua_State* state) {
            sandbox.spend(script_->state.size());
            push_memory(state, memory);
            lua_getglobal(state, "control");
            push_body(state, world, input.body);
            push_input(state, input);
            lua_pushvalue(state, 1);
            lua_call(state, 3, 0);
            sandbox.raise_if_over_limit();
            memory = memory_at(state, 1);
        });
        world_ = nullptr;
        // What filled the memory may still be held, and would make every other body's call fail too.
        sandbox.over_memory_limit() ? script_.reset() : undo_changes(world);
        return with_location(done, name_);
    }

private:
    struct Loaded {
        explicit Loaded(const ScriptControl& owner)
            : modules(owner.name_, owner.sources_), sandbox(owner.limits_, {}) {}

        Modules modules;
        Sandbox sandbox;
        LoadedState state;
    };

    void undo_changes(ControlContext& world) {
        std::string changed;
        (void)script_->sandbox.run_unmetered([&](lua_State* state) { changed = script_->state.restore(state); });
        if (changed.empty() || std::exchange(warned_, true)) return;
        world.log(name_ + " changed `" + changed +
                  "`, which is put back after each call. Keep what must last in `memory`");
    }

    std::string name_;
    std::string source_;
    Modules::Sources sources_;
    ScriptLimits limits_;
    std::optional<Loaded> script_;
    ControlContext* world_ = nullptr;
    bool warned_ = false;
};

}  // namespace

Result<Control> load_control(const std::string& name, std::string_view source,
                             const std::map<std::string, std::string>& modules, ControlSide side) {
    const auto script = std::make_shared<ScriptControl>(name, source, modules, side);
    return script->load().map([&] { return Control(std::bind_front(&ScriptControl::call, script)); });
}

}  // namespace tumble::server::lua
