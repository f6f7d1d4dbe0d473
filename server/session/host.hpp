#pragma once

#include <deque>
#include <list>

#include "protocol/netcode/server.hpp"
#include "server/session/address_count.hpp"
#include "server/session/peer.hpp"
#include "server/session/server_action_runner.hpp"
#include "server/session/transport_listener.hpp"

namespace tumble::server {

/// A whole server, apart from the sockets, threads and clock that its Environment supplies. Only the network thread
/// calls it, and it must outlive any job that it has started.
class Host final : public TransportListener, netcode::Server::Owner {
public:
    Host(HostSettings settings, Environment& environment);

    /// Takes up what was stored, and goes on storing. Call it first. The archive must outlive the host.
    Result<void> restore(Archive& archive, RestoredState restored);

    /// Serves a recording as a paused world, from the simulation that the recording's last seek made.
    Result<void> play(std::string name, std::unique_ptr<Simulation> sim, std::shared_ptr<Playback> playback);

    /// Gives the archive a checkpoint of every world. It fails if one is in the middle of a job.
    Result<void> save();
    /// Logs and counts what the archive has done, as update() also does.
    void poll_archive() { checkpointer_.poll(environment_, counters_); }

    /// For a server that learns its port only once it listens.
    void set_public_addresses(std::vector<netcode::Address> addresses) {
        authenticator_.gate.set_public_addresses(std::move(addresses));
    }

    /// Empty if the server has a key. It must never be logged.
    [[nodiscard]] const std::string& admin_secret() const { return authenticator_.admin_secret(); }

    void receive_datagrams(std::span<const netcode::Datagram> datagrams, physics::Workers& workers) override;
    void stream_opened(Link& stream, const netcode::Address& from) override;
    void stream_received(Link& stream, Bytes bytes) override;
    void stream_writable(Link& stream) override;
    void stream_closed(Link& stream, const std::string& why) override;
    void refuse_stream(Link& stream, const std::string& why) override;
    [[nodiscard]] bool stopping() const override { return stopping_; }
    void update() override;
    [[nodiscard]] Time next_deadline() const override;

    [[nodiscard]] WorldRegistry& worlds() { return worlds_; }
    [[nodiscard]] PlayerRegistry& players() { return players_; }
    [[nodiscard]] RequestRouter& requests() { return requests_; }
    [[nodiscard]] const Counters& counters() const { return counters_; }

    /// Whether a worker thread is doing anything for it.
    [[nodiscard]] bool busy() const { return scheduler_.busy(); }
    /// Whether some world has a tick due, and has finished no stage of a tick for that long.
    [[nodiscard]] bool stalled(Duration patience) const;
    [[nodiscard]] ServerStatistics statistics();
    /// The client id in each player's token.
    [[nodiscard]] std::vector<std::uint64_t> client_ids() const;

    /// Admits no more players. Those already in play on, and may resume.
    void drain() { players_.admitting = false; }

    /// Drains, and starts no more ticks. Once it is not busy() the worlds can be saved, with every player still in.
    void halt();

    /// Halts, and closes every client with that reason.
    void stop(const std::string& why);

    /// Whether stop() was called, and since then every client has gone and every job has ended.
    [[nodiscard]] bool stopped() const { return stopping_ && peers_.empty() && !busy(); }

private:
    using Slot = netcode::Server::Slot;

    /// The link of whichever client has that slot.
    class DatagramLink final : public Link {
    public:
        DatagramLink(netcode::Server& server, Slot slot) : server_(server), slot_(slot) {}

        std::size_t write(Bytes payload) override {
            server_.send(slot_, payload);
            return payload.size();
        }

        void close() override { server_.disconnect(slot_); }

        /// For a link that another replaces: a disconnect could reach the client before the new link is up.
        void drop() { server_.drop(slot_); }

        Peer* peer = nullptr;  ///< Valid while the slot is connected.

    private:
        netcode::Server& server_;
        Slot slot_;
    };

    void transmit(const netcode::Address& to, const netcode::UnsealedPacket& packet) override;
    [[nodiscard]] netcode::UnixTime unix_time() const override { return environment_.unix_time(); }
    [[nodiscard]] bool is_connected(const Identity& identity) const override;
    [[nodiscard]] bool has_room(const netcode::Address& address, const Identity& identity) const override;
    void connected(Slot slot, const netcode::Address& address, const Identity& identity) override;
    void received(Slot slot, Bytes payload) override;
    void disconnected(Slot slot, bool timed_out) override;

    Peer& add_peer(const netcode::Address& from, Link& link, std::optional<Identity> identity);
    Peer& resume(const netcode::Address& from, Link& link, const Peer::ResumeRequest& resume_request);
    /// Detaches a peer from its link, if it has one, and returns the link.
    Link* unlink(Peer& peer, const Goodbye& why);
    Peer& peer_of(Link& link) { return *by_link_.at(&link); }
    void sweep(Time now);
    void update_peers(Time now, Duration stall);
    void end_returns();

    HostSettings settings_;
    const Limits& limits_ = settings_.limits;
    Environment& environment_;
    Counters counters_;
    AccountRegistry accounts_{limits_};
    PlayerRegistry players_{counters_};
    Checkpointer checkpointer_{settings_.storage, players_};
    WorldScheduler scheduler_{environment_, players_, checkpointer_, counters_};
    WorldRegistry worlds_{settings_, environment_, scheduler_, checkpointer_, accounts_};
    ServerActionRunner actions_{environment_, players_, worlds_, scheduler_};
    Reloader reloader_{settings_, environment_, worlds_, scheduler_};
    RequestRouter requests_{{settings_, environment_, players_, worlds_, scheduler_, counters_, reloader_}};
    Authenticator authenticator_;
    netcode::Server netcode_;
    std::vector<netcode::Server::Arrival> arrivals_;
    std::deque<DatagramLink> datagram_links_;  ///< By slot.
    std::vector<Peer*> awake_;
    std::list<Peer> peers_;
    AddressCount addresses_{limits_.clients_per_address};  ///< Counts the peers, even those that are away.
    std::unordered_map<Link*, Peer*> by_link_;
    channel::StallDetector stalls_;
    Time next_sweep_;
    Time next_sampling_;  ///< When round trips are next sampled.
    Time next_archive_poll_;
    Time returns_end_ = Time::max();  ///< Until then, players from before a restart may return.
    bool stopping_ = false;
};

}  // namespace tumble::server
