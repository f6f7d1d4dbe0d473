#include "server/rules/rules_runner.hpp"

#include "protocol/message/descriptions.hpp"
#include "protocol/message/text.hpp"
#include "server/assets/scene_file.hpp"
#include "server/rules/catch_errors.hpp"
#include "server/rules/control_runner.hpp"
#include "server/rules/saved_game.hpp"
#include "server/rules/script_rules.hpp"

namespace tumble::server {
namespace {

constexpr std::size_t max_reason_bytes = 256;

/// Replaces each reference to a body or a joint by its id. A client may also use the name or "#ID", and could otherwise
/// get past an allow() that checks for only one of the three.
void refer_by_id(Command& command, const Simulation& sim) {
    reflect::for_each_within<BodyRef>(command, [&](BodyRef& reference) {
        if (const BodyInfo* body = sim.find(reference)) reference = body->id;
    });
    reflect::for_each_within<JointRef>(command, [&](JointRef& reference) {
        if (const JointInfo* joint = sim.find_joint(reference)) reference = joint->id;
    });
}

}  // namespace

Result<void> check_script(Simulation& sim, const ScriptLimits& limits) {
    if (const auto rules = RulesRunner::create(sim, {.limits = limits}); !rules) return tl::unexpected(rules.error());
    return ControlRunner::create(sim).map([](const ControlRunner& /*control*/) {});
}

Result<std::unique_ptr<RulesRunner>> RulesRunner::create(Simulation& sim, Setup setup) {
    std::unique_ptr<RulesRunner> runner(new RulesRunner(sim, std::move(setup)));
    if (const Result<void> made = runner->make_rules(); !made) return fail("rules: " + escape(made.error().message));
    if (!runner->rules_) runner.reset();
    return runner;
}

Result<void> RulesRunner::make_rules() {
    return catch_errors([&] {
        const std::optional<Script>& script = game_.sim_.script();
        std::unique_ptr<Rules> rules = setup_.factory ? setup_.factory(setup_.world) : nullptr;
        const bool scripted = !rules && script;
        if (scripted) rules = lua::load_rules(*script, setup_.limits, setup_.clock);
        if (!rules) return;
        rules_ = std::move(rules);
        scripted_ = scripted;
    });
}

bool RulesRunner::log_failure(const std::function<void()>& call) {
    const Result<void> done = catch_errors(call);
    if (!done) game_.log_error(done.error().message);
    return done.has_value();
}

bool RulesRunner::call_guarded(const std::function<void()>& call) {
    const bool done = log_failure(call);
    settle_bots();
    return done;
}

void RulesRunner::settle_bots() {
    for (std::deque<Bots::Change>& changes = game_.bots_.changes; !changes.empty();) {
        const Bots::Change change = changes.front();
        changes.pop_front();
        const auto bot = players().find(change.bot);
        if (bot == players().end()) continue;  // It was kicked twice.
        log_failure([&] { change.joins ? rules_->join(game_, bot->second) : rules_->leave(game_, bot->second); });
        if (change.joins) continue;
        forget(change.bot);
        game_.sim_.remove_player(change.bot);
    }
}

void RulesRunner::forget(PlayerId player) {
    game_.players_.erase(player);
    game_.views_.erase(player);
    game_.bots_.inputs.erase(player);
}

void RulesRunner::begin_tick() {
    game_.bots_.added_in_tick = 0;
    const Phase phase = std::exchange(phase_, Phase::Running);
    if (phase == Phase::New) call_guarded([&] { rules_->start(game_); });
    if (phase == Phase::Restored) {
        game_.commit_draft();
        restored_state_ = std::string();
        settle_bots();
    }
    for (const Event& event : events_) call_guarded([&] { rules_->event(game_, event); });
    events_.clear();
}

void RulesRunner::end_tick() {
    call_guarded([&] { rules_->tick(game_); });
}

void RulesRunner::join(const PlayerInfo& info) {
    game_.outbox_.viewers.push_back(info.id);
    const auto [entry, is_new] = game_.players_.try_emplace(info.id, info);
    if (is_new) {
        call_guarded([&] { rules_->join(game_, info); });
    } else {
        std::string team = std::move(entry->second.team);
        entry->second = info;
        entry->second.team = std::move(team);
    }
}

void RulesRunner::leave(PlayerId player) {
    const auto found = game_.players_.find(player);
    if (found == game_.players_.end()) return;
    log_failure([&] { rules_->leave(game_, found->second); });
    forget(player);
    settle_bots();
}

std::optional<View> RulesRunner::view_of(PlayerId player) const {
    const auto found = game_.views_.find(player);
    return found == game_.views_.end() ? std::nullopt : std::optional(found->second);
}

std::string RulesRunner::team_of(PlayerId player) const {
    const auto found = players().find(player);
    return found == players().end() ? "" : found->second.team;
}

void RulesRunner::apply_input(std::vector<TickInput>& inputs, const Policy& policy, const Control& control) {
    for (auto& [bot, held] : game_.bots_.inputs) {
        // The policy's caps hold for a bot, but it needs no permission.
        if (const std::optional<PlayerInput> due = held.take()) inputs.push_back({*due, Rank::Admin});
    }
    game_.sim_.apply_input(inputs, policy, std::bind_front(&RulesRunner::allow, this), control);
}

void RulesRunner::input(std::span<const TickInput> inputs) {
    for (const TickInput& one : inputs) {
        if (one.allowed) input(one.given);
    }
}

void RulesRunner::input(const PlayerInput& input) {
    const auto found = players().find(input.player);
    if (found != players().end()) call_guarded([&] { rules_->input(game_, found->second, input); });
}

Result<void> RulesRunner::allow(PlayerId player, Command command) {
    refer_by_id(command, game_.sim_);
    return ask_rules(player, [&](const PlayerInfo& info) { return rules_->allow(game_, info, command); });
}

Result<void> RulesRunner::message(PlayerId player, const Custom& message) {
    return ask_rules(player, [&](const PlayerInfo& info) { return rules_->message(game_, info, message); });
}

Result<void> RulesRunner::ask_rules(PlayerId player, const std::function<Result<void>(const PlayerInfo&)>& question) {
    const auto found = players().find(player);
    if (found == players().end()) return fail("not in this world");
    Result<void> answer;
    // The cause goes to the log, and not to the client.
    if (!call_guarded([&] { answer = question(found->second); })) return fail("the world's rules failed on it");
    if (answer) return {};
    const std::string_view reason = answer.error().message;
    return fail(reason.empty() ? "the world's rules refuse it" : escape(first_bytes(reason, max_reason_bytes)));
}

void RulesRunner::restart() {
    if (const Result<void> made = make_rules(); !made) game_.log_error(made.error().message);
    const Players joined = std::exchange(game_.players_, {});
    game_.views_.clear();
    game_.result_.clear();
    for (const auto& [bot, held] : game_.bots_.inputs) game_.sim_.remove_player(bot);
    game_.bots_ = {.added = game_.bots_.added};
    phase_ = Phase::New;
    begin_tick();
    for (const auto& [id, info] : joined) {
        if (!info.bot) join(info);
    }
}

Result<void> RulesRunner::reload_script(const std::function<void(Rules&)>& prepare) {
    return read_script(*game_.sim_.script()).and_then([&](const Script& script) {
        return catch_errors([&] {
            std::unique_ptr<Rules> rules = lua::load_rules(script, setup_.limits, setup_.clock);
            prepare(*rules);
            rules_ = std::move(rules);
            game_.sim_.set_script(script);
        });
    });
}

Result<void> RulesRunner::reload() {
    if (!scripted_) return fail("name: that world has no script");
    const Result<void> reloaded = reload_script([&](Rules& rules) { rules.resume(game_, rules_->save()); });
    settle_bots();
    if (reloaded) return {};
    game_.log_error("the old script goes on, as the new one failed: " + reloaded.error().message);
    return fail(escape(reloaded.error().message));
}

Result<std::string> RulesRunner::save() {
    SavedGame game{phase_ != Phase::New, players(), events_, restored_state_, game_.views_, game_.result_, game_.bots_};
    // A bot that has yet to join was added by resume(), which the saved state will go through again.
    for (const auto& [bot, joins] : game_.bots_.changes) {
        if (joins) game.players.erase(bot);
    }
    const Result<void> saved = catch_errors([&] {
        if (phase_ == Phase::Running) game.state = rules_->save();
    });
    if (!saved) return fail("the rules cannot save: " + escape(saved.error().message));
    return write_game(game);
}

Result<void> RulesRunner::restore(std::string_view saved) {
    Result<SavedGame> game = read_game(saved);
    if (!game) return fail("the rules' saved state: " + game.error().message);
    phase_ = game->started ? Phase::Restored : Phase::New;
    game_.players_ = std::move(game->players);
    game_.views_ = std::move(game->views);
    game_.result_ = std::move(game->result);
    game_.bots_ = std::move(game->bots);
    events_ = std::move(game->events);
    restored_state_ = std::move(game->state);
    // A new script is often deployed by a restart, so the script's file takes precedence over the stored copy.
    if (const Result<void> reloaded = scripted_ ? reload_script([](Rules&) {}) : Result<void>{}; !reloaded) {
        game_.log_error("the stored script goes on, as its file failed: " + reloaded.error().message);
    }
    if (phase_ == Phase::New) return {};
    // The world must stay as it was stored until its first tick, which records and replicates what the rules did here.
    game_.begin_draft();
    const Result<void> resumed = catch_errors([&] { rules_->resume(game_, restored_state_); });
    if (!resumed) return fail("the rules cannot resume: " + escape(resumed.error().message));
    return {};
}

}  // namespace tumble::server
