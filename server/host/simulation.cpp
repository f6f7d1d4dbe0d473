#include "tumble/host/simulation.hpp"

#include <unordered_map>

namespace tumble::server {
namespace {

Outcome refused(const Order& order, const Room& room, std::string why) {
    return {order.player, order.request, {.tick = room.tick(), .error = std::move(why)}};
}

/// What a query costs depends on the world, so it is measured. `used` is the time of that player's so far in this tick.
Outcome ask_in_time(const Simulation& simulation, const Order& order, const Environment& environment, Duration& used) {
    if (order.rank != Rank::Admin && 1000 * to_seconds(used) > simulation.query_milliseconds) {
        return refused(order, *simulation.room, "over the limit of time for one client's queries in a tick");
    }
    const Duration before = environment.thread_time();
    Outcome outcome{order.player, order.request, simulation.room->query(std::get<Command>(order.deed))};
    outcome.query_time = environment.thread_time() - before;
    used += outcome.query_time;
    return outcome;
}

}  // namespace

RoomLimits room_limits(const Limits& limits, PlayerId creator) {
    return {.max_bodies = limits.bodies_per_world,
            .creator = creator,
            .max_contacts = limits.contacts_per_world,
            .resettable = true,
            .history_seconds = limits.history_seconds};
}

void Simulation::tick(physics::Workers& workers, const Environment& environment) {
    stage_times.stages.clear();
    Time stage_start = environment.now();
    const auto end_stage = [&](std::string_view stage) {
        const Time before = std::exchange(stage_start, environment.now());
        stage_times.add(stage, stage_start - before);
    };

    outcomes.clear();
    std::unordered_map<PlayerId, Duration> query_times;
    for (const Order& order : orders) {
        const auto* command = std::get_if<Command>(&order.deed);
        if (std::holds_alternative<Order::Leave>(order.deed)) {
            room->remove_player(order.player);
        } else if (command == nullptr) {
            room->reset();
            outcomes.push_back({order.player, order.request, {.tick = room->tick()}});
        } else if (const Check fault = check_command(*command, order.player, order.rank, policy, *room)) {
            outcomes.push_back(refused(order, *room, fault->message()));
        } else if (answer_to(*command) != Answer::None) {
            outcomes.push_back(ask_in_time(*this, order, environment, query_times[order.player]));
        } else {
            outcomes.push_back({order.player, order.request, room->apply(*command, order.player)});
        }
    }
    orders.clear();
    drivers.drive(*room, policy, {});
    end_stage("commands");

    const StepReport report = room->step(workers, std::cref(end_stage));
    for (const CommandResult& refusal : report.refused) outcomes.push_back({.result = refusal});
    drivers.observe(*room, report);
    step.assign(*room, report);
    end_stage("copy");
}

}  // namespace tumble::server
