#pragma once

#include <memory>
#include <span>

#include "server/rules/setup.hpp"
#include "server/rules/sim_game.hpp"

namespace tumble::server {

/// Loads the simulation's rules and its control script, if it has them, and runs none of their functions.
Result<void> check_script(Simulation& sim, const ScriptLimits& limits = {});

/// Runs one world's rules, and contains their failures. Each tick calls begin_tick(), then any of join(), leave(),
/// allow() and message(), then apply_input(), input(), end_tick(), the simulation's step, and note().
class RulesRunner {
public:
    using Setup = RulesSetup;

    /// Returns null for a world without rules. A script's error has its file and line. `sim` must outlive the runner.
    /// Any thread may create or use a runner, but only one at a time.
    static Result<std::unique_ptr<RulesRunner>> create(Simulation& sim, Setup setup);

    /// Starts new rules the first time, and passes the rules the events of the last step.
    void begin_tick();
    void end_tick();
    /// Keeps the events of a step for the next begin_tick().
    void note(std::span<const Event> events) { events_.assign(events.begin(), events.end()); }

    /// The rules are not told of a player who has already joined, as after a restart, and it keeps its team.
    void join(const PlayerInfo& info);
    /// Does nothing for a player who has not joined.
    void leave(PlayerId player);
    /// Adds the bots' input after that of the clients, and has the simulation apply it all.
    void apply_input(std::vector<TickInput>& inputs, const Policy& policy, const Control& control);
    void input(const PlayerInput& input);
    /// Passes on each input that the policy allowed.
    void input(std::span<const TickInput> inputs);
    Result<void> allow(PlayerId player, Command command);
    Result<void> message(PlayerId player, const Custom& message);

    /// Lets the bots that were added or kicked join and leave. The runner calls it after each call of the rules.
    void settle_bots();

    /// Call after the simulation is reset. The bots go, new rules start, and every client joins them.
    void restart();

    [[nodiscard]] bool scripted() const { return scripted_; }
    /// Reads the script's file again, and gives the new script the old one's state. After an error the old one runs on.
    Result<void> reload();

    /// Call between ticks. The bytes hold a version, the players, the pending events and the rules' own state.
    [[nodiscard]] Result<std::string> save();
    /// Call before the first tick. It resumes the rules, whose commands reach the simulation as that tick begins. After
    /// an error the simulation is unchanged, and the runner is of no more use.
    Result<void> restore(std::string_view saved);

    [[nodiscard]] const Players& players() const { return game_.players(); }

    /// Empty unless the rules have fixed that player's view.
    [[nodiscard]] std::optional<View> view_of(PlayerId player) const;
    /// Empty for a player who has none, or has not joined.
    [[nodiscard]] std::string team_of(PlayerId player) const;
    /// JSON, or empty until the rules have finished.
    [[nodiscard]] const std::string& result() const { return game_.result_; }

    /// What the rules have produced since the last call.
    Outbox take_outbox() { return std::exchange(game_.outbox_, {}); }

private:
    enum class Phase : std::uint8_t { New, Restored, Running };

    RulesRunner(Simulation& sim, Setup setup) : setup_(std::move(setup)), game_(sim, setup_) {}

    Result<void> make_rules();
    /// Loads new rules from the script's file, and switches to them unless `prepare` throws.
    Result<void> reload_script(const std::function<void(Rules&)>& prepare);
    /// Logs what `call` throws, and then returns false.
    bool log_failure(const std::function<void()>& call);
    /// The same, followed by settle_bots().
    bool call_guarded(const std::function<void()>& call);
    void forget(PlayerId player);
    Result<void> ask_rules(PlayerId player, const std::function<Result<void>(const PlayerInfo&)>& question);

    Setup setup_;
    SimGame game_;
    std::unique_ptr<Rules> rules_;
    bool scripted_ = false;
    Phase phase_ = Phase::New;
    std::string restored_state_;  ///< Kept until the first tick, since until then it is what matches the simulation.
    std::vector<Event> events_;
};

}  // namespace tumble::server
