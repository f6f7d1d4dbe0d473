#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "tumble/host/drivers.hpp"
#include "tumble/host/environment.hpp"
#include "tumble/host/settings.hpp"
#include "tumble/host/tally.hpp"
#include "tumble/host/tick_log.hpp"
#include "tumble/replication/frame.hpp"
#include "tumble/rules/umpire.hpp"

namespace tumble::server {

/// For a room that a host is to run.
RoomLimits room_limits(const Limits& limits, PlayerId creator = PlayerId::Server);

/// One thing that a player does to a world.
struct Order {
    struct Leave {};
    struct Reset {};
    struct Reload {};

    PlayerId player = PlayerId::Server;
    RequestId request = 0;
    std::variant<Leave, Reset, Command, PlayerInfo, Custom, Reload> deed;  ///< A PlayerInfo joins the world's rules.
    Rank rank = Rank::Player;

    [[nodiscard]] bool is_request() const {
        return !std::holds_alternative<Leave>(deed) && !std::holds_alternative<PlayerInfo>(deed);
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
struct Simulation {
    std::unique_ptr<Room> room;
    Policy policy;
    double query_milliseconds = 0;   ///< That each player's queries and the rules' answers may take in one tick.
    std::unique_ptr<Umpire> umpire;  ///< Null without rules.
    std::vector<Order> orders;
    std::vector<Outcome> outcomes;
    Drivers drivers;
    Outbox outbox;
    StepCopy step;
    std::optional<TickLog> log;  ///< Present if it is recorded.
    std::shared_ptr<Tape> tape;  ///< Present if it plays a recording.
    Duration time{};             ///< That the tick took on that thread.
    Duration cpu_time{};         ///< The same in processor time, unless it was at rest.
    StageTimes stage_times;

    /// Whether the last tick changed nothing and no order waits, so that the next will probably take next to no time.
    /// There is no telling what rules will take.
    [[nodiscard]] bool at_rest() const {
        return !umpire && orders.empty() && step.changes.tick > 0 && step.moved.empty();
    }

    void tick(physics::Workers& workers, const Environment& environment);
};

}  // namespace tumble::server
