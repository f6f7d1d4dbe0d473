#include "tumble/host/host.hpp"

namespace tumble::server {
namespace {

/// How often every connection's timers are looked at: acknowledgements, resends, keep-alives and timeouts.
constexpr Duration sweep_interval = std::chrono::milliseconds(10);

}  // namespace

class Host::DatagramLink final : public Link {
public:
    DatagramLink(netcode::Server& server, Slot slot) : server_(server), slot_(slot) {}

    std::size_t write(Bytes payload) override {
        server_.send(slot_, payload);
        return payload.size();
    }

    void close() override { server_.disconnect(slot_); }

private:
    netcode::Server& server_;
    Slot slot_;
};

Host::Host(const HostSettings& settings, Environment& environment)
    : limits_(settings.limits),
      environment_(environment),
      worlds_(settings, environment),
      netcode_({.max_clients = limits_.clients, .max_timeout = from_seconds(limits_.timeout_seconds)}, *this),
      next_sweep_(environment.now()) {}

Result<void> Host::add_world(std::string name, std::unique_ptr<Room> room) {
    return worlds_.add(std::move(name), std::move(room), true);
}

void Host::receive_datagram(const netcode::Address& from, Bytes datagram) {
    netcode_.receive(from, datagram, environment_.now());
}

void Host::connected(Slot slot, const netcode::Address& address, const netcode::ChallengeToken& /*identity*/) {
    if (slot == datagram_links_.size()) datagram_links_.push_back(std::make_unique<DatagramLink>(netcode_, slot));
    add_client(Transport::Udp, address, *datagram_links_[slot]);
}

void Host::received(Slot slot, Bytes payload) { peer_of(*datagram_links_[slot]).receive(payload, environment_.now()); }

void Host::disconnected(Slot slot, bool timed_out) {
    remove_client(*datagram_links_[slot], {timed_out ? CloseReason::TimedOut : CloseReason::Left});
}

void Host::stream_opened(Link& stream, const netcode::Address& from) {
    const bool room = has_room();
    Peer& peer = add_client(Transport::Tcp, from, stream);
    if (!room) peer.close({stopping_ ? CloseReason::ServerStopping : CloseReason::ServerFull});
}

void Host::stream_received(Link& stream, Bytes bytes) { peer_of(stream).receive(bytes, environment_.now()); }
void Host::stream_writable(Link& stream) { peer_of(stream).flush(environment_.now()); }
void Host::stream_closed(Link& stream) { remove_client(stream, {CloseReason::ConnectionLost}); }

Peer& Host::add_client(Transport transport, const netcode::Address& from, Link& link) {
    clients_.emplace_back(Peer::Context{limits_, environment_, worlds_}, transport, from, link);
    by_link_.emplace(&link, std::prev(clients_.end()));
    return clients_.back().peer;
}

void Host::remove_client(Link& link, const Goodbye& why) {
    peer_of(link).end(why);
    clients_.erase(by_link_.extract(&link).mapped());
}

void Host::update() {
    const Time now = environment_.now();
    if (!stopping_) worlds_.update(now);
    if (now >= next_sweep_) sweep(now);
}

Time Host::next_deadline() const { return stopping_ ? next_sweep_ : std::min(next_sweep_, worlds_.next_deadline()); }

void Host::sweep(Time now) {
    next_sweep_ = now + sweep_interval;
    const Duration stall = stalls_.check(now);
    for (auto next = clients_.begin(); next != clients_.end();) {
        Client& client = *next++;
        if (client.peer.update(now, stall)) continue;
        Link& link = client.link;
        remove_client(link, {});
        link.close();
    }
    netcode_.update(now, stall);
}

void Host::stop(const std::string& why) {
    stopping_ = true;
    for (Client& client : clients_) client.peer.close({CloseReason::ServerStopping, why});
}

}  // namespace tumble::server
