#include "tumble/host/host.hpp"

// What a host tells its operator.
namespace tumble::server {

Census Host::census() {
    Census census;
    for (Peer& peer : peers_) {
        peer.account();
        if (peer.player() == nullptr) continue;
        ++(peer.link() != nullptr ? census.clients[static_cast<std::size_t>(peer.carrier())] : census.clients_away);
    }
    worlds_.count(census);
    census.tally.refusals[Refusal::Token] += netcode_.refusals().bad_tokens;
    census.tally.refusals[Refusal::NoRoom] += netcode_.refusals().denials;
    return census;
}

std::vector<std::uint64_t> Host::client_ids() const {
    std::vector<std::uint64_t> ids;
    for (const Peer& peer : peers_) {
        if (peer.player() != nullptr) ids.push_back(peer.client_id());
    }
    return ids;
}

void Worlds::count(Census& census) const {
    census.tally = tally;
    census.worlds = worlds_.size();
    for (const auto& [name, world] : worlds_) {
        const WorldInfo info = world.info();
        census.slow_worlds += info.speed < 1 ? 1 : 0;
        census.bodies += info.bodies;
        census.moving_bodies += world.load().moving_bodies;
        census.contacts += world.load().contacts;
    }
}

bool Worlds::stalled(Duration patience) const {
    const Time since = environment_.now() - patience;
    return std::ranges::any_of(worlds_, [&](const auto& entry) { return entry.second.due() < since; });
}

}  // namespace tumble::server
