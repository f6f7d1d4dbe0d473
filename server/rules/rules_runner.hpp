#pragma once

#include <memory>
#include <span>

#include "server/rules/setup.hpp"
#include "server/rules/sim_game.hpp"

namespace tumble::server {

/// Loads the simulation's script, if it has one, and runs none of its functions.
Result<void> check_script(Simulation& sim, const ScriptLimits& limits = {});

/// Runs one world's rules, and keeps their failures from going any further. A tick is begin_tick(), any of the calls
/// for members, end_tick(), the simulation's step, and note().
class RulesRunner {
public:
    struct Setup {
        std::string world;
        RulesFactory factory;
        ScriptLimits limits;
        ThreadClock clock;  ///< If empty, a script is held to its instructions alone.
    };

    /// Null for a world without rules. An error is the script's, with its file and line. `simulation` must outlive it.
    static Result<std::unique_ptr<RulesRunner>> create(Simulation& sim, Setup setup);

    /// Starts or resumes the rules the first time, and hands them the events that were noted.
    void begin_tick();
    void end_tick();
    void note(std::span<const Event> events) { events_.assign(events.begin(), events.end()); }

    /// The rules hear nothing of a member who is one already, as after a restart,
    void join(const PlayerInfo& member);
    /// or of anyone else's leaving.
    void leave(PlayerId player);
    void input(const PlayerInput& input);
    Result<void> allow(PlayerId player, Command command);
    Result<void> message(PlayerId player, const Custom& message);

    /// For a simulation that was reset: new rules start, and every member joins them.
    void restart();

    /// Reads the script again and hands it the old one's state. After an error the old one goes on.
    Result<void> reload();

    /// Between ticks. It has a version, and holds the members and the noted events too.
    [[nodiscard]] std::string save();
    /// Before the first tick.
    Result<void> restore(std::string_view saved);

    [[nodiscard]] const Players& players() const { return game_.players(); }

    /// What the rules have said since the last call.
    Outbox take_outbox() { return std::exchange(game_.outbox_, {}); }

private:
    enum class Phase : std::uint8_t { New, Restored, Running };

    RulesRunner(Simulation& sim, Setup setup) : setup_(std::move(setup)), game_(sim) {}

    Result<void> make_rules();
    /// Makes rules of the script as its file is now, and takes them on if `prepare` accepts them.
    Result<void> renew_script(const std::function<void(Rules&)>& prepare);
    /// Logs what `call` throws, and then returns false.
    bool guard(const std::function<void()>& call);
    Result<void> ask(PlayerId player, const std::function<Result<void>(const PlayerInfo&)>& question);

    Setup setup_;
    SimGame game_;
    std::unique_ptr<Rules> rules_;
    bool scripted_ = false;
    Phase phase_ = Phase::New;
    std::string state_;  ///< The last that the rules saved.
    std::vector<Event> events_;
};

}  // namespace tumble::server
