#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "server/replication/frame.hpp"
#include "server/rules/rules_runner.hpp"
#include "server/world/counters.hpp"
#include "server/world/drivers.hpp"
#include "server/world/environment.hpp"
#include "server/world/settings.hpp"
#include "server/world/tick_log.hpp"

namespace tumble::server {

/// For a simulation that a host is to run.
SimulationLimits simulation_limits(const Limits& limits, PlayerId creator = PlayerId::Server);

/// One thing that a player does to a world.
struct Request {
    struct Leave {};
    struct Reset {};
    struct Reload {};

    PlayerId player = PlayerId::Server;
    RequestId request = 0;
    std::variant<Leave, Reset, Command, PlayerInfo, Custom, Reload> action;  ///< A PlayerInfo joins the world's rules.
    Rank rank = Rank::Player;

    [[nodiscard]] bool is_request() const {
        return !std::holds_alternative<Leave>(action) && !std::holds_alternative<PlayerInfo>(action);
    }
};

struct Outcome {
    PlayerId player = PlayerId::Server;  ///< Server for a command of the scene's that was refused.
    RequestId request = 0;
    CommandResult result;
    Duration query_time{};  ///< And that of the rules.
};

/// The half of a world that goes to another thread for each tick. The network thread fills `orders` before, reads the
/// rest after, and touches nothing in between, so neither needs a lock.
struct TickState {
    std::unique_ptr<Simulation> sim;
    Policy policy;
    double query_milliseconds = 0;  ///< That each player's queries and the rules' answers may take in one tick.
    std::unique_ptr<RulesRunner> rules_runner;  ///< Null without rules.
    std::vector<Request> orders;
    std::vector<Outcome> outcomes;
    Drivers drivers;
    Outbox outbox;
    StepCopy step;
    std::optional<TickLog> log;          ///< Present if it is recorded.
    std::shared_ptr<Playback> playback;  ///< Present if it plays a recording.
    Duration time{};                     ///< That the tick took on that thread.
    Duration cpu_time{};                 ///< The same in processor time, unless it was at rest.
    StageTimes stage_times;

    /// Whether the last tick changed nothing and no order waits, so that the next will probably take next to no time.
    /// There is no telling what rules will take.
    [[nodiscard]] bool at_rest() const {
        return !rules_runner && orders.empty() && step.changes.tick > 0 && step.moved.empty();
    }

    void tick(physics::Workers& workers, const Environment& environment);
};

}  // namespace tumble::server
