#include "server/rules/script_rules.hpp"

#include <array>
#include <cmath>
#include <stdexcept>

#include "protocol/message/text.hpp"
#include "server/rules/world_bindings.hpp"
#include "server/script/keys.hpp"
#include "server/script/library.hpp"
#include "server/script/push.hpp"
#include "server/script/saving.hpp"

namespace tumble::server::lua {
namespace {

enum class Hook : std::uint8_t { Start, Resume, Join, Leave, Event, Allow, Message, Input, Tick };
constexpr std::array<std::string_view, 9> hook_names{"start", "resume",  "join",  "leave", "event",
                                                     "allow", "message", "input", "tick"};

/// Loading, starting and resuming get this many times the budget of a call, since they may have a level to build.
constexpr int setup_budget_scale = 10;

/// An extra budget for the built-in Lua code, which must load under any limits.
constexpr std::int64_t prelude_instructions = 1'000'000;

/// A tick's events share the limits of one call, and each adds this many instructions.
constexpr std::int64_t event_instructions = 200;

constexpr int max_backoff_seconds = 32;

class ScriptRules final : public Rules {
public:
    ScriptRules(const Script& script, const ScriptLimits& limits, const ThreadClock& clock)
        : name_(script.name), sandbox_(script.name, limits, clock) {
        sandbox_.reset_budget(setup_budget_scale);
        sandbox_.add_to_budget(prelude_instructions);
        throw_if_failed(sandbox_.run([&](lua_State* state) {
            open_library(state);
            open_world(state, &game_);
            sandbox_.reset_budget(setup_budget_scale);
            load_chunk(state, script.source, name_);
            lua_call(state, 0, 0);
            check_hooks(state);
        }));
    }

    void start(Game& game) override {
        notify(game, Hook::Start, [](lua_State*) {});
    }

    void resume(Game& game, std::string_view saved) override {
        sandbox_.reset_budget(setup_budget_scale);
        throw_if_failed(sandbox_.run([&](lua_State* state) { restore_state(state, saved); }));
        notify(game, Hook::Resume, [](lua_State*) {});
    }

    std::string save() override {
        std::string saved;
        throw_if_failed(sandbox_.run([&](lua_State* state) { saved = save_state(state); }));
        return saved;
    }

    void join(Game& game, const PlayerInfo& player) override {
        notify(game, Hook::Join, [&](lua_State* state) { push_player(state, player); });
    }

    void leave(Game& game, const PlayerInfo& player) override {
        notify(game, Hook::Leave, [&](lua_State* state) { push_player(state, player); });
    }

    void event(Game& game, const Event& event) override {
        notify(game, Hook::Event, [&](lua_State* state) { push_event(state, event, game); });
    }

    Result<void> allow(Game& game, const PlayerInfo& player, const Command& command) override {
        const auto arguments = [&](lua_State* state) {
            push_player(state, player);
            push_command(state, command);
        };
        return call(game, Hook::Allow, arguments).value_or(Result<void>{});
    }

    Result<void> message(Game& game, const PlayerInfo& player, const Custom& message) override {
        const auto arguments = [&](lua_State* state) {
            push_player(state, player);
            push_text(state, message.topic);
            push_text(state, message.data);
        };
        const Answer answer = call(game, Hook::Message, arguments);
        return answer ? *answer : Rules::message(game, player, message);
    }

    void input(Game& game, const PlayerInfo& player, const PlayerInput& input) override {
        notify(game, Hook::Input, [&](lua_State* state) {
            push_player(state, player);
            push_input(state, input);
        });
    }

    void tick(Game& game) override {
        notify(game, Hook::Tick, [&](lua_State* state) { push(state, game.tick()); });
    }

private:
    using PushArguments = std::function<void(lua_State*)>;

    /// Empty if the script has no such function.
    using Answer = std::optional<Result<void>>;

    /// A function that exceeded a limit is suspended for a while, so that it cannot use its whole budget at every tick.
    struct Backoff {
        Tick until = 0;
        int seconds = 0;  ///< Doubles with each consecutive failure.
    };

    /// Throws the error, if any. An error that has no location gets the script's name, and `line` if that is known.
    void throw_if_failed(const Result<void>& done, const std::string& suffix = {}, int line = 0) const {
        if (done) return;
        const std::string& problem = done.error().message;
        const bool located = problem.starts_with(name_) || problem.starts_with("...");
        const std::string location = located ? "" : name_ + (line > 0 ? ':' + std::to_string(line) : "") + ": ";
        throw std::runtime_error(location + problem + suffix);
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

    void set_budget_for(Hook hook) {
        const bool shares_budget = hook == Hook::Event && last_hook_ == Hook::Event;
        last_hook_ = hook;
        shares_budget ? sandbox_.add_to_budget(event_instructions)
                      : sandbox_.reset_budget(hook <= Hook::Resume ? setup_budget_scale : 1);
    }

    void notify(Game& game, Hook hook, const PushArguments& push_arguments) { (void)call(game, hook, push_arguments); }

    Answer call(Game& game, Hook hook, const PushArguments& push_arguments) {
        const std::string_view name = hook_names[static_cast<std::size_t>(hook)];
        Backoff& backoff = backoffs_[static_cast<std::size_t>(hook)];
        set_budget_for(hook);
        if (game.tick() < backoff.until) return Result<void>(fail("the world's rules are failing"));

        Answer answer;
        lua_Debug function{};
        game_ = &game;
        const Result<void> done = sandbox_.run([&](lua_State* state) {
            lua_getglobal(state, "rules");
            push_text(state, name);
            if (lua_gettable(state, 1) == LUA_TNIL) return;
            if (!lua_isfunction(state, 2)) raise(state, "rules." + std::string(name) + " must be a function");
            lua_pushvalue(state, 2);
            lua_getinfo(state, ">S", &function);
            push_arguments(state);
            lua_call(state, lua_gettop(state) - 2, 2);
            // A tail call of pcall leaves no instruction to raise a limit's error again.
            if (sandbox_.over_limit()) sandbox_.spend(0);
            answer.emplace();
            if (lua_isboolean(state, 2) && lua_toboolean(state, 2) == 0) {
                answer = Result<void>(fail(lua_isstring(state, 3) != 0 ? std::string(text_at(state, 3)) : ""));
            }
        });
        game_ = nullptr;

        backoff.seconds = sandbox_.over_limit() ? std::clamp(2 * backoff.seconds, 1, max_backoff_seconds) : 0;
        if (done) return answer;
        backoff.until = game.tick() + static_cast<Tick>(std::ceil(backoff.seconds * game.settings().tick_rate));
        const bool suspended = backoff.seconds > 0 && hook > Hook::Resume;
        const std::string suffix =
            "; rules." + std::string(name) + " rests for " + std::to_string(backoff.seconds) + " s";
        throw_if_failed(done, suspended ? suffix : "", function.linedefined);
        return {};
    }

    std::string name_;
    Sandbox sandbox_;
    Game* game_ = nullptr;
    Hook last_hook_ = Hook::Start;
    std::array<Backoff, hook_names.size()> backoffs_;
};

}  // namespace

std::unique_ptr<Rules> load_rules(const Script& script, const ScriptLimits& limits, const ThreadClock& clock) {
    return std::make_unique<ScriptRules>(script, limits, clock);
}

}  // namespace tumble::server::lua
