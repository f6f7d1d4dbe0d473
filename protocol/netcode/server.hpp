#pragma once

#include <memory>
#include <unordered_map>
#include <unordered_set>

#include "protocol/channel/stall.hpp"
#include "protocol/netcode/gate.hpp"
#include "protocol/netcode/packet.hpp"

namespace tumble::netcode {

/// The server's side of the handshake and of every encrypted connection.
class Server {
public:
    struct Settings {
        std::uint32_t max_clients = 256;
        Duration max_timeout = std::chrono::seconds(10);  ///< Caps the timeout that a token states.
    };

    /// A connected client, from 0 to max_clients - 1. It is reused once that client has gone.
    using Slot = std::uint32_t;

    /// The server's callbacks. They may call send(), and connected() may drop() another slot, but nothing else.
    class Owner {
    public:
        virtual ~Owner() = default;
        virtual void transmit(const Address& to, const UnsealedPacket& packet) = 0;
        [[nodiscard]] virtual UnixTime unix_time() const = 0;
        /// Whether a client with that id is connected over another transport.
        [[nodiscard]] virtual bool is_connected(const ChallengeToken& identity) const = 0;
        /// Whether another client may connect. If not, the client is denied.
        [[nodiscard]] virtual bool has_room(const Address& address, const ChallengeToken& identity) const = 0;
        virtual void connected(Slot slot, const Address& address, const ChallengeToken& identity) = 0;
        virtual void received(Slot slot, Bytes payload) = 0;
        /// Not called for the owner's own disconnect().
        virtual void disconnected(Slot slot, bool timed_out) = 0;
    };

    Server(const Settings& settings, Gate& gate, Owner& owner);

    /// A datagram on its way in.
    struct Arrival {
        Datagram datagram;
        std::uint64_t link = 0;  ///< The number of the connection that it was decrypted for, or 0 if none.
        Slot slot = 0;
        std::optional<OpenedPacket> packet;
        PacketBuffer buffer;
    };

    /// Decrypts the datagrams of connected clients. It changes nothing, so several threads may do it at once.
    void open(std::span<Arrival> arrivals) const;
    /// Acts on an arrival. It decrypts the datagram itself unless open() has done so for the connection that is now at
    /// that address.
    void receive(Arrival& arrival, Time now);

    void send(Slot slot, Bytes payload);
    void disconnect(Slot slot);

    /// Frees the slot, and tells the client nothing.
    void drop(Slot slot);

    /// Sends keep-alives and times out. Call it every few milliseconds.
    void update(Time now, Duration stall);

    /// Counts of refused packets. A client sends ten a second while it tries to connect.
    struct Refusals {
        std::uint64_t bad_tokens = 0;
        std::uint64_t denials = 0;
    };

    [[nodiscard]] const Refusals& refusals() const { return refusals_; }

private:
    struct Handshake {
        Key client_to_server;
        Key server_to_client;
        Duration timeout;
        Time expires;
        TokenHistory::Mac token;
        std::uint64_t client_id;
    };

    struct Link {
        Address address;
        std::uint64_t client_id;
        Key client_to_server;
        PacketSender sender;
        Duration timeout;
        channel::Silence silence;
        std::uint64_t number;  ///< Counts from 1, and is never reused.
        /// The client has sent a packet since the handshake, so it knows that it is connected.
        bool confirmed = false;
        ReplayWindow window;
    };

    void take_request(const Address& from, Bytes datagram, Time now);
    void take_response(const Address& from, Bytes datagram, Time now);
    void take_packet(Slot slot, const OpenedPacket& packet, Time now);
    [[nodiscard]] bool is_connected(const ChallengeToken& identity) const;
    [[nodiscard]] bool full(const Address& from, const ChallengeToken& identity) const;
    void reply(const Address& to, PacketType type, Bytes data, const Key& key);
    void send_packet(Link& link, PacketType type, Bytes data = {});
    void send_keep_alive(Slot slot);

    Settings settings_;
    Gate& gate_;
    Owner& owner_;
    Refusals refusals_;
    Key challenge_key_ = random<Key>();
    std::uint64_t challenge_sequence_ = 0;
    std::uint64_t links_made_ = 0;
    /// The sequence of handshake replies. They share the token's key with the connection's packets, which count from 0,
    /// and with other servers' replies to the same token. It starts high and at random so that no nonce repeats.
    std::uint64_t reply_sequence_ = std::uint64_t{1} << 63 | random<std::uint64_t>() >> 2;
    std::unordered_map<Address, Handshake, AddressHash> handshakes_;
    std::vector<std::unique_ptr<Link>> links_;  ///< By slot; null where free.
    std::unordered_map<Address, Slot, AddressHash> slots_;
    std::unordered_set<std::uint64_t> client_ids_;
};

}  // namespace tumble::netcode
