#include "server/session/host.hpp"

#include "protocol/channel/prefetch.hpp"

namespace tumble::server {
namespace {

/// How often connections' timers are looked at: acknowledgements, resends, keep-alives and timeouts.
constexpr Duration sweep_interval = std::chrono::milliseconds(10);

constexpr Duration sampling_interval = std::chrono::seconds(1);
constexpr Duration archive_poll_interval = std::chrono::milliseconds(100);

/// Connections beyond the limit of clients, so that a full server's players can resume.
constexpr std::uint32_t spare_connections = 64;

/// Fewer take less time to decrypt than to hand to another thread.
constexpr std::size_t datagrams_per_thread = 64;

}  // namespace

Host::Host(HostSettings settings, Environment& environment)
    : settings_(std::move(settings)),
      environment_(environment),
      authenticator_(settings_, environment),
      netcode_({limits_.clients + spare_connections, from_seconds(limits_.timeout_seconds)}, authenticator_.gate,
               *this),
      next_sweep_(environment.now()) {}

void Host::receive_datagrams(std::span<const netcode::Datagram> datagrams, physics::Workers& workers) {
    using Arrival = netcode::Server::Arrival;
    if (arrivals_.size() < datagrams.size()) arrivals_.resize(datagrams.size());
    const std::span arrivals = std::span(arrivals_).first(datagrams.size());
    workers.for_ranges(arrivals.size(), datagrams_per_thread, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) arrivals[i].datagram = datagrams[i];
        netcode_.open(arrivals.subspan(begin, end - begin));
    });

    // Only a sweep destroys peers, so these stay valid even if a link changes hands.
    const auto addressee = [&](std::size_t i) {
        return i < arrivals.size() && arrivals[i].link != 0 ? datagram_links_[arrivals[i].slot].peer : nullptr;
    };
    const Time now = environment_.now();
    for (std::size_t i = 0; Arrival & arrival : arrivals) {
        if (const Peer* peer = addressee(i + 3)) prefetch(peer, sizeof(Peer));
        if (const Peer* peer = addressee(i + 2)) peer->connection().prefetch_members();
        if (const Peer* peer = addressee(++i)) peer->connection().prefetch_buffers();
        counters_.on(Carrier::Udp).bytes_received += arrival.datagram.bytes.size();
        netcode_.receive(arrival, now);
    }
}

void Host::transmit(const netcode::Address& to, const netcode::UnsealedPacket& packet) {
    counters_.on(Carrier::Udp).bytes_sent += packet.sealed_size();
    environment_.send_datagram(to, packet);
}

bool Host::is_connected(const Identity& identity) const {
    const Peer* holder = authenticator_.holder(identity);
    return !resumes(identity) && holder != nullptr && holder->link() != nullptr;
}

bool Host::has_room(const netcode::Address& address, const Identity& identity) const {
    const Peer* holder = authenticator_.holder(identity);
    if (resumes(identity)) return holder != nullptr && holder->transport() == Transport::Udp;
    // A client that connects anew takes the place of its player that was away.
    if (holder != nullptr) return !stopping_;
    return players_.admitting && players_.size() < limits_.clients && addresses_.has_room(address);
}

void Host::connected(Slot slot, const netcode::Address& address, const Identity& identity) {
    if (slot == datagram_links_.size()) datagram_links_.emplace_back(netcode_, slot);
    DatagramLink& link = datagram_links_[slot];
    link.peer = resumes(identity) ? &resume(address, link, {identity}) : &add_peer(address, link, identity);
}

void Host::received(Slot slot, Bytes payload) { datagram_links_[slot].peer->receive(payload, environment_.now()); }

void Host::disconnected(Slot slot, bool timed_out) {
    Peer& peer = *datagram_links_[slot].peer;
    if (!timed_out) peer.end({CloseReason::Left});
    unlink(peer, {CloseReason::TimedOut});
}

void Host::stream_opened(Link& stream, const netcode::Address& from) {
    // Only its hello will show whether it is a new player, for whom there may be no room.
    const bool room = !stopping_ && by_link_.size() < limits_.clients + spare_connections;
    const bool crowded = !addresses_.has_room(from);
    Peer& peer = add_peer(from, stream, {});
    if (!room || crowded) ++counters_.refusals[Refusal::NoRoom];
    if (!room) peer.close({stopping_ ? CloseReason::ServerStopping : CloseReason::ServerFull});
    if (crowded) {
        peer.close({CloseReason::ServerFull,
                    "this address has its limit of " + std::to_string(limits_.clients_per_address) + " clients"});
    }
}

void Host::stream_received(Link& stream, Bytes bytes) {
    Peer& peer = peer_of(stream);
    counters_.on(peer.carrier()).bytes_received += bytes.size();
    peer.receive(bytes, environment_.now());
    if (!peer.resume_request()) return;
    unlink(peer, {});
    resume(peer.address(), stream, *peer.resume_request());
}

void Host::stream_writable(Link& stream) { peer_of(stream).flush(environment_.now()); }

void Host::stream_closed(Link& stream, const std::string& why) {
    unlink(peer_of(stream), {CloseReason::ConnectionLost, why});
}

void Host::refuse_stream(Link& stream, const std::string& why) { peer_of(stream).close({CloseReason::Refused, why}); }

Peer& Host::add_peer(const netcode::Address& from, Link& link, std::optional<Identity> identity) {
    Peer& peer = peers_.emplace_back(Peer::Context{limits_, settings_.protocol_versions, environment_, authenticator_,
                                                   accounts_, players_, requests_, counters_, awake_},
                                     from, link, identity);
    by_link_.emplace(&link, &peer);
    addresses_.add(from);
    return peer;
}

Peer& Host::resume(const netcode::Address& from, Link& link, const Peer::ResumeRequest& resume_request) {
    Peer& peer = *authenticator_.holder(resume_request.identity);
    if (Link* old = unlink(peer, {CloseReason::ConnectionLost, "it has a new link"})) {
        peer.transport() == Transport::Udp ? static_cast<DatagramLink*>(old)->drop() : old->close();
    }
    by_link_.emplace(&link, &peer);
    addresses_.remove(peer.address());
    addresses_.add(from);
    peer.resume(from, link, resume_request);
    return peer;
}

Link* Host::unlink(Peer& peer, const Goodbye& why) {
    Link* link = peer.link();
    if (by_link_.erase(link) > 0) peer.lose_link(why);
    return link;
}

void Host::update() {
    const Time now = environment_.now();
    scheduler_.update(now);
    if (now >= next_sweep_) sweep(now);
}

Time Host::next_deadline() const { return std::min(next_sweep_, scheduler_.next_deadline()); }

void Host::sweep(Time now) {
    next_sweep_ = now + sweep_interval;
    const Duration stall = stalls_.check(now);
    if (now >= next_sampling_) {
        next_sampling_ = now + sampling_interval;
        std::ranges::for_each(peers_, &Peer::sample_round_trip);
    }
    // The server's own stall must not count as a client's silence, so every peer is told of it.
    if (stall > Duration{}) std::ranges::for_each(peers_, &Peer::wake);
    update_peers(now, stall);
    netcode_.update(now, stall);
    if (now >= returns_end_) end_returns();
    reloader_.watch(now);
    if (now >= next_archive_poll_) {
        next_archive_poll_ = now + archive_poll_interval;
        poll_archive();
    }
}

void Host::update_peers(Time now, Duration stall) {
    std::vector<Peer*> due, gone;
    due.swap(awake_);
    awake_.reserve(due.size());
    std::erase(due, nullptr);
    const auto update_peer = [&](Peer* peer) {
        const Peer::Status status = peer->update(now, stall);
        if (status != Peer::Status::Keep) {
            if (Link* link = unlink(*peer, {CloseReason::TimedOut})) link->close();
        }
        if (status == Peer::Status::Remove) {
            addresses_.remove(peer->address());
            gone.push_back(peer);
        } else {
            peer->relist();
        }
    };
    visit_with_prefetch(
        std::span(due), [](const Peer* peer) { prefetch(peer, sizeof(Peer)); },
        [](const Peer* peer) { peer->connection().prefetch_members(); }, update_peer);
    if (gone.empty()) return;
    std::ranges::sort(gone);
    peers_.remove_if([&](Peer& peer) { return std::ranges::binary_search(gone, &peer); });
}

void Host::halt() {
    drain();
    scheduler_.halt();
    returns_end_ = Time::max();
}

void Host::stop(const std::string& why) {
    halt();
    stopping_ = true;
    for (Peer& peer : peers_) peer.close({CloseReason::ServerStopping, why});
}

}  // namespace tumble::server
