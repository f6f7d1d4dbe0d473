#pragma once

#include <optional>

#include "protocol/netcode/client.hpp"
#include "sdk/core/bare_client.hpp"

namespace tumble {

/// One socket to a server, with netcode on it if it carries datagrams. As an Outlet it takes the channel's bytes.
class Route final : public Outlet {
public:
    enum class State : std::uint8_t { Opening, Open, Denied, Disconnected };

    Route(Sockets& sockets, SocketId id, const netcode::Address& server, ClientCounters& counters);
    ~Route() override;
    Route(const Route&) = delete;
    Route& operator=(const Route&) = delete;

    /// Makes it a netcode connection, which leaves all timeouts to the owner. `presentations` is how many routes
    /// have had this token before.
    void start_netcode(netcode::ConnectToken token, std::uint64_t presentations, Time now);

    [[nodiscard]] SocketId id() const { return wire_.id; }
    [[nodiscard]] State state() const;

    /// Whether its socket has taken any bytes.
    [[nodiscard]] bool used() const { return wire_.used; }

    /// Returns the channel's bytes, which are none for a keep-alive, or nothing if the server did not send this.
    std::optional<Bytes> receive(netcode::PacketBuffer& buffer, Bytes bytes, Time now);

    std::size_t write(Bytes bytes) override { return netcode_ ? netcode_->write(bytes) : wire_.write(bytes); }
    void update(Time now);

    /// Tells a UDP server that the player has gone for good.
    void disconnect();

private:
    struct Wire final : Outlet {
        Wire(Sockets& all, SocketId socket, ClientCounters& totals) : sockets(all), id(socket), counters(totals) {}
        std::size_t write(Bytes bytes) override;

        Sockets& sockets;
        SocketId id;
        ClientCounters& counters;
        bool used = false;
    };

    Wire wire_;
    std::optional<netcode::Client> netcode_;
};

}  // namespace tumble
