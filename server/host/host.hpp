#pragma once

#include <list>

#include "tumble/host/peer.hpp"
#include "tumble/protocol/netcode/server.hpp"

namespace tumble::server {

/// A whole server but for its sockets, threads and clock, which its Environment supplies. It is used by one thread,
/// and must outlive any work that it has started.
class Host final : netcode::Server::Owner {
public:
    Host(const HostSettings& settings, Environment& environment);

    Result<void> add_world(std::string name, std::unique_ptr<Room> room);

    void receive_datagram(const netcode::Address& from, Bytes datagram);

    /// The stream must live until it is reported closed, or the host closes it.
    void stream_opened(Link& stream, const netcode::Address& from);
    void stream_received(Link& stream, Bytes bytes);
    /// It can take more, after a write that it cut short.
    void stream_writable(Link& stream);
    void stream_closed(Link& stream);

    /// Call it at next_deadline(), which can come closer only when some work is done.
    void update();
    [[nodiscard]] Time next_deadline() const;

    /// Starts no more ticks, and tells every client why it is being closed.
    void stop(const std::string& why);

    /// Whether every client has gone and every tick has ended since stop().
    [[nodiscard]] bool stopped() const { return stopping_ && clients_.empty() && !worlds_.busy(); }

private:
    using Slot = netcode::Server::Slot;

    class DatagramLink;

    struct Client {
        Client(const Peer::Context& context, Transport transport, const netcode::Address& from, Link& to)
            : link(to), peer(context, transport, from, to) {}
        Link& link;
        Peer peer;
    };

    void transmit(const netcode::Address& to, Bytes datagram) override { environment_.send_datagram(to, datagram); }
    [[nodiscard]] netcode::UnixTime unix_time() const override { return environment_.unix_time(); }
    [[nodiscard]] bool has_room() const override { return !stopping_ && clients_.size() < limits_.clients; }
    void connected(Slot slot, const netcode::Address& address, const netcode::ChallengeToken& identity) override;
    void received(Slot slot, Bytes payload) override;
    void disconnected(Slot slot, bool timed_out) override;

    Peer& add_client(Transport transport, const netcode::Address& from, Link& link);
    void remove_client(Link& link, const Goodbye& why);
    Peer& peer_of(Link& link) { return by_link_.at(&link)->peer; }
    void sweep(Time now);

    Limits limits_;
    Environment& environment_;
    Worlds worlds_;
    netcode::Server netcode_;
    std::vector<std::unique_ptr<Link>> datagram_links_;  ///< By slot.
    std::list<Client> clients_;
    std::unordered_map<Link*, std::list<Client>::iterator> by_link_;
    channel::StallDetector stalls_;
    Time next_sweep_;
    bool stopping_ = false;
};

}  // namespace tumble::server
