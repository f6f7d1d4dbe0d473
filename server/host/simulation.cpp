#include "tumble/host/simulation.hpp"

namespace tumble::server {

void Simulation::tick(physics::Workers& workers) {
    outcomes.clear();
    for (const Order& order : orders) {
        if (order.command) {
            outcomes.push_back({order.player, order.request, room->apply(*order.command, order.player)});
        } else {
            room->remove_player(order.player);
        }
    }
    orders.clear();

    const StepReport report = room->step(workers);
    for (const CommandResult& refusal : report.refused) outcomes.push_back({.result = refusal});
    step.assign(*room, report);
}

}  // namespace tumble::server
