#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "tumble/replication/frame.hpp"

namespace tumble::server {

/// One thing that a player does to a world.
struct Order {
    PlayerId player = PlayerId::Server;
    RequestId request = 0;
    std::optional<Command> command;  ///< None: the player has left.
};

struct Outcome {
    PlayerId player = PlayerId::Server;  ///< Server for a command of the scene's that was refused.
    RequestId request = 0;
    CommandResult result;
};

/// The half of a world that goes to another thread for each tick. The network thread fills `orders` before, reads the
/// rest after, and touches nothing in between, so neither needs a lock.
struct Simulation {
    std::unique_ptr<Room> room;
    std::vector<Order> orders;
    std::vector<Outcome> outcomes;
    StepCopy step;
    Duration time{};      ///< That the tick took on that thread.
    Duration cpu_time{};  ///< The same in processor time, unless it was at rest.

    /// Whether the last tick changed nothing and no order waits, so that the next will probably take next to no time.
    [[nodiscard]] bool at_rest() const { return orders.empty() && step.changes.tick > 0 && step.moved.empty(); }

    void tick(physics::Workers& workers);
};

}  // namespace tumble::server
