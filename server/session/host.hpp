#pragma once

#include <list>

#include "protocol/netcode/server.hpp"
#include "server/session/address_count.hpp"
#include "server/session/peer.hpp"
#include "server/session/transport_listener.hpp"

namespace tumble::server {

/// A whole server but for its sockets, threads and clock, which its Environment supplies. It is used by one thread,
/// and must outlive any work that it has started.
class Host final : public TransportListener, netcode::Server::Owner {
public:
    Host(const HostSettings& settings, Environment& environment);

    /// Takes up what was stored, and goes on storing. Call it first. The archive must outlive the host.
    Result<void> restore(Archive& archive, RestoredState restored);

    Result<void> add_world(std::string name, std::unique_ptr<Simulation> sim);

    /// For a server that learns its port only once it listens.
    void set_public_addresses(std::vector<netcode::Address> addresses) {
        authenticator_.gate.set_public_addresses(std::move(addresses));
    }

    /// Empty if the server has a key. It must never be logged.
    [[nodiscard]] const std::string& admin_secret() const { return authenticator_.admin_secret(); }

    void receive_datagram(const netcode::Address& from, Bytes datagram) override;
    void stream_opened(Link& stream, const netcode::Address& from) override;
    void stream_received(Link& stream, Bytes bytes) override;
    void stream_writable(Link& stream) override;
    void stream_closed(Link& stream, const std::string& why) override;
    void refuse_stream(Link& stream, const std::string& why) override;
    void update() override;
    [[nodiscard]] Time next_deadline() const override;

    [[nodiscard]] Worlds& worlds() { return worlds_; }
    [[nodiscard]] ServerStatistics statistics();
    /// Of every player, as its token gave it.
    [[nodiscard]] std::vector<std::uint64_t> client_ids() const;

    /// Admits no more players. Those that it has play on, and may resume.
    void drain() { worlds_.admitting = false; }

    /// Also starts no more ticks. Once the worlds are not busy they can be saved, with every player still in.
    void halt();

    /// Also tells every client why it is being closed.
    void stop(const std::string& why);

    /// Whether every client has gone and every tick has ended since stop().
    [[nodiscard]] bool stopped() const { return stopping_ && peers_.empty() && !worlds_.busy(); }

private:
    using Slot = netcode::Server::Slot;

    class DatagramLink;

    void transmit(const netcode::Address& to, Bytes datagram) override;
    [[nodiscard]] netcode::UnixTime unix_time() const override { return environment_.unix_time(); }
    [[nodiscard]] bool is_connected(const Identity& identity) const override;
    [[nodiscard]] bool has_room(const netcode::Address& address, const Identity& identity) const override;
    void connected(Slot slot, const netcode::Address& address, const Identity& identity) override;
    void received(Slot slot, Bytes payload) override;
    void disconnected(Slot slot, bool timed_out) override;

    Peer& add_peer(const netcode::Address& from, Link& link, std::optional<Identity> identity);
    void resume(const netcode::Address& from, Link& link, const Peer::Comeback& comeback);
    /// Parts a peer from its link, if it has one, and returns the link.
    Link* unlink(Peer& peer, const Goodbye& why);
    Peer& peer_of(Link& link) { return *by_link_.at(&link); }
    void sweep(Time now);

    Limits limits_;
    Environment& environment_;
    Worlds worlds_;
    Authenticator authenticator_;
    netcode::Server netcode_;
    std::vector<std::unique_ptr<Link>> datagram_links_;  ///< By slot.
    std::list<Peer> peers_;
    AddressCount addresses_{limits_.clients_per_address};  ///< Of the peers, those that are away included.
    std::unordered_map<Link*, Peer*> by_link_;
    channel::StallDetector stalls_;
    Time next_sweep_;
    Time next_sampling_;  ///< Of round trips.
    bool halted_ = false;
    bool stopping_ = false;
};

}  // namespace tumble::server
