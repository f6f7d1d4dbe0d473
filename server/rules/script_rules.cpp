#include "server/rules/script_rules.hpp"

#include <array>
#include <cmath>
#include <stdexcept>

#include "protocol/message/text.hpp"
#include "server/rules/overruns.hpp"
#include "server/rules/world_bindings.hpp"
#include "server/script/json.hpp"
#include "server/script/keys.hpp"
#include "server/script/library.hpp"
#include "server/script/modules.hpp"
#include "server/script/push.hpp"
#include "server/script/saving.hpp"
#include "server/script/traceback.hpp"

namespace tumble::server::lua {
namespace {

constexpr std::array<std::string_view, 9> hook_names{"start", "resume",  "join",  "leave", "event",
                                                     "allow", "message", "input", "tick"};

/// Loading, starting and resuming get this many times the budget of a call, since they may have a level to build.
constexpr int setup_budget_scale = 10;

/// An extra budget for the built-in Lua code, which must load under any limits.
constexpr std::int64_t prelude_instructions = 1'000'000;

/// A script that holds more than this share of its memory limit has each save tried out in another sandbox.
constexpr double trial_memory_share = 0.75;

class ScriptRules final : public Rules {
public:
    ScriptRules(const Script& script, const ScriptLimits& limits, const ThreadClock& clock)
        : script_(script), sandbox_(limits, clock) {
        sandbox_.reset_budget(setup_budget_scale);
        sandbox_.add_to_budget(prelude_instructions);
        throw_if_failed(sandbox_.run([&](lua_State* state) {
            open_library(state);
            open_world(state, &game_);
            modules_.open(state);
            sandbox_.reset_budget(setup_budget_scale);
            load_chunk(state, script.source, name_);
            lua_call(state, 0, 0);
            check_hooks(state);
        }));
    }

    void start(Game& game) override {
        // Without a seed, the numbers go on from wherever the script's top level left them.
        if (game.seed() != 0) sandbox_.random_state = game.seed();
        set_up(game, Hook::Start, [&](lua_State* state) {
            push_decoded(state, game.params().empty() ? "{}" : game.params());
            push(state, game.seed());
        });
    }

    void resume(Game& game, std::string_view saved) override {
        restore(saved);
        set_up(game, Hook::Resume, [](lua_State*) {});
    }

    std::string save() override {
        std::string saved;
        const auto near_limit = [&] {
            return static_cast<double>(sandbox_.bytes_used()) > trial_memory_share * sandbox_.limits().bytes;
        };
        if (near_limit()) sandbox_.collect();
        const bool needs_trial = near_limit();
        throw_if_failed(sandbox_.run_unmetered([&](lua_State* state) { saved = save_state(state); }));
        // A state that cannot come back must not replace one that can.
        if (needs_trial) ScriptRules(script_, sandbox_.limits(), {}).restore(saved);
        return saved;
    }

    void join(Game& game, const PlayerInfo& player) override {
        notify(game, Hook::Join, {player.id, player.id}, [&](lua_State* state) { push_player(state, player); });
    }

    void leave(Game& game, const PlayerInfo& player) override {
        notify(game, Hook::Leave, {player.id, player.id}, [&](lua_State* state) { push_player(state, player); });
    }

    void event(Game& game, const Event& event) override {
        const auto owner_of = [&](BodyId id) {
            const BodyInfo* body = id == BodyId::None ? nullptr : game.recall(id);
            return body != nullptr ? body->owner : PlayerId::Server;
        };
        notify(game, Hook::Event, std::minmax({owner_of(event.a), owner_of(event.b)}),
               [&](lua_State* state) { push_event(state, event, game); });
    }

    Result<void> allow(Game& game, const PlayerInfo& player, const Command& command) override {
        const auto arguments = [&](lua_State* state) {
            push_player(state, player);
            push_command(state, command);
        };
        return ask(game, Hook::Allow, player.id, arguments).value_or(Result<void>{});
    }

    Result<void> message(Game& game, const PlayerInfo& player, const Custom& message) override {
        const auto arguments = [&](lua_State* state) {
            push_player(state, player);
            push_text(state, message.topic);
            push_text(state, message.data);
        };
        const Answer answer = ask(game, Hook::Message, player.id, arguments);
        return answer ? *answer : Rules::message(game, player, message);
    }

    void input(Game& game, const PlayerInfo& player, const PlayerInput& input) override {
        (void)ask(game, Hook::Input, player.id, [&](lua_State* state) {
            push_player(state, player);
            push_input(state, input);
        });
    }

    void tick(Game& game) override {
        (void)ask(game, Hook::Tick, PlayerId::Server, [&](lua_State* state) { push(state, game.tick()); });
    }

private:
    using PushArguments = std::function<void(lua_State*)>;

    /// Empty if the script has no such function.
    using Answer = std::optional<Result<void>>;

    struct Call {
        Result<void> done;
        Answer answer;
        std::string place;     ///< The file and line where the function is defined, if it failed and that is known.
        bool overran = false;  ///< It exceeded a limit, and not because the memory was full before it began.
    };

    /// Throws the error, if any. An error that has no location gets `place`, or else the script's name.
    void throw_if_failed(const Result<void>& done, const std::string& suffix = {},
                         const std::string& place = {}) const {
        if (done) return;
        throw std::runtime_error(with_location(done, name_, place).error().message + suffix);
    }

    /// Refuses an unknown name in `rules`, since a misspelt function would silently never be called.
    static void check_hooks(lua_State* state) {
        if (lua_getglobal(state, "rules") != LUA_TTABLE) raise(state, "`rules` must be a table");
        const int count = push_sorted_keys(state, -1);
        for (int index = 1; index <= count; ++index, lua_pop(state, 2)) {
            lua_rawgeti(state, -1, index);
            const std::string key = luaL_tolstring(state, -1, nullptr);
            if (std::ranges::count(hook_names, key) == 0) raise(state, describe_unknown("rule", key, hook_names));
        }
    }

    void restore(std::string_view saved) {
        throw_if_failed(sandbox_.run_unmetered([&](lua_State* state) { restore_state(state, saved); }));
        sandbox_.collect();
        if (!sandbox_.full()) return;
        throw_if_failed(fail("with its saved state it needs " + std::to_string(sandbox_.bytes_used()) +
                             " bytes of memory, and limits.script_bytes is " +
                             std::to_string(sandbox_.limits().bytes)));
    }

    void set_up(Game& game, Hook hook, const PushArguments& push_arguments) {
        const Call called = call(game, hook, setup_budget_scale, push_arguments);
        throw_if_failed(called.done, "", called.place);
    }

    /// Calls a function that is never skipped.
    void notify(Game& game, Hook hook, Allowances::Cause cause, const PushArguments& push_arguments) {
        const Call called = call(game, hook, allowances_.budget_of(cause, game.tick()), push_arguments);
        allowances_.charge(cause, game.tick(), sandbox_.budget_used(), called.overran);
        throw_if_failed(called.done, "", called.place);
    }

    /// Calls a function unless it is suspended for that player.
    Answer ask(Game& game, Hook hook, PlayerId player, const PushArguments& push_arguments) {
        if (suspensions_.is_suspended(hook, player, game)) return Result<void>(fail("the world's rules are failing"));
        Call called = call(game, hook, 1, push_arguments);
        std::string suffix;
        if (called.overran) {
            suffix = "; rules." + std::string(hook_names[static_cast<std::size_t>(hook)]) + " is suspended for " +
                     std::to_string(suspensions_.note_overrun(hook, player, game)) + " s" +
                     (player == PlayerId::Server ? "" : " for player " + id_text(player));
        } else {
            suspensions_.note_success(hook, player);
        }
        throw_if_failed(called.done, suffix, called.place);
        return std::move(called.answer);
    }

    /// Finds out whether the script's live memory is over its limit. That takes long, so while it is, this is done only
    /// once a second.
    void check_memory(const Game& game) {
        sandbox_.collect();
        next_memory_check_ = game.tick() + static_cast<Tick>(std::ceil(game.settings().tick_rate));
    }

    Call call(Game& game, Hook hook, double budget, const PushArguments& push_arguments) {
        const std::string_view name = hook_names[static_cast<std::size_t>(hook)];
        if (sandbox_.full() && game.tick() >= next_memory_check_) check_memory(game);
        sandbox_.reset_budget(budget);

        Answer answer;
        lua_Debug function{};
        game_ = &game;
        Result<void> done = sandbox_.run([&](lua_State* state) {
            lua_getglobal(state, "rules");
            push_text(state, name);
            if (lua_gettable(state, 1) == LUA_TNIL) return;
            if (!lua_isfunction(state, 2)) raise(state, "rules." + std::string(name) + " must be a function");
            lua_pushvalue(state, 2);
            lua_getinfo(state, ">S", &function);
            push_arguments(state);
            lua_call(state, lua_gettop(state) - 2, 2);
            sandbox_.raise_if_over_limit();
            answer.emplace();
            if (lua_isboolean(state, 2) && lua_toboolean(state, 2) == 0) {
                answer = Result<void>(fail(lua_isstring(state, 3) != 0 ? std::string(text_at(state, 3)) : ""));
            }
        });
        game_ = nullptr;

        const bool overran = sandbox_.over_limit() && !(sandbox_.over_memory_limit() && sandbox_.full());
        if (overran && sandbox_.over_memory_limit()) check_memory(game);
        std::string place;
        if (!done && function.linedefined > 0 && function.short_src != prelude_name)
            place = std::string(function.short_src) + ':' + std::to_string(function.linedefined);
        return {std::move(done), std::move(answer), std::move(place), overran};
    }

    Script script_;
    const std::string& name_ = script_.name;
    Modules modules_{name_, script_.modules};
    Sandbox sandbox_;
    Game* game_ = nullptr;
    Suspensions suspensions_;
    Allowances allowances_;
    Tick next_memory_check_ = 0;
};

}  // namespace

std::unique_ptr<Rules> load_rules(const Script& script, const ScriptLimits& limits, const ThreadClock& clock) {
    return std::make_unique<ScriptRules>(script, limits, clock);
}

}  // namespace tumble::server::lua
