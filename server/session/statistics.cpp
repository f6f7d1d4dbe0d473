#include "server/session/host.hpp"

// What a host tells its operator.
namespace tumble::server {

ServerStatistics Host::statistics() {
    ServerStatistics statistics;
    for (Peer& peer : peers_) {
        peer.account();
        if (peer.player() == nullptr) continue;
        ++(peer.link() != nullptr ? statistics.clients[static_cast<std::size_t>(peer.carrier())]
                                  : statistics.clients_away);
    }
    worlds_.count(statistics);
    statistics.counters.refusals[Refusal::Token] += netcode_.refusals().bad_tokens;
    statistics.counters.refusals[Refusal::NoRoom] += netcode_.refusals().denials;
    return statistics;
}

std::vector<std::uint64_t> Host::client_ids() const {
    std::vector<std::uint64_t> ids;
    for (const Peer& peer : peers_) {
        if (peer.player() != nullptr) ids.push_back(peer.client_id());
    }
    return ids;
}

void Worlds::count(ServerStatistics& statistics) const {
    statistics.counters = counters;
    statistics.worlds = worlds_.size();
    for (const auto& [name, world] : worlds_) {
        const WorldInfo info = world.info();
        statistics.slow_worlds += info.speed < 1 ? 1 : 0;
        statistics.bodies += info.bodies;
        statistics.moving_bodies += world.load().moving_bodies;
        statistics.contacts += world.load().contacts;
    }
}

bool Worlds::stalled(Duration patience) const {
    const Time since = environment_.now() - patience;
    return std::ranges::any_of(worlds_, [&](const auto& entry) { return entry.second.due() < since; });
}

}  // namespace tumble::server
