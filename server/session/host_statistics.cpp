// What a Host tells its operator.

#include "server/session/host.hpp"

namespace tumble::server {

ServerStatistics Host::statistics() {
    ServerStatistics all;
    for (Peer& peer : peers_) {
        peer.update_counters();
        if (peer.player() == nullptr) continue;
        ++(peer.link() != nullptr ? all.clients[static_cast<std::size_t>(peer.carrier())] : all.clients_away);
    }
    all.counters = counters_;
    all.counters.refusals[Refusal::Token] += netcode_.refusals().bad_tokens;
    all.counters.refusals[Refusal::NoRoom] += netcode_.refusals().denials;
    all.worlds = worlds_.size();
    for (const auto& [name, world] : worlds_.all()) {
        all.slow_worlds += world->info().speed < 1 ? 1 : 0;
        all.bodies += world->summary().bodies;
        all.moving_bodies += world->summary().moving_bodies;
        all.contacts += world->summary().contacts;
    }
    return all;
}

std::vector<std::uint64_t> Host::client_ids() const {
    std::vector<std::uint64_t> ids;
    for (const Peer& peer : peers_) {
        if (peer.player() != nullptr) ids.push_back(peer.client_id());
    }
    return ids;
}

bool Host::stalled(Duration patience) const {
    const Time since = environment_.now() - patience;
    return std::ranges::any_of(worlds_.all(), [&](const auto& entry) { return entry.second->last_progress() < since; });
}

}  // namespace tumble::server
