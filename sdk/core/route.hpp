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

    /// Starts a netcode connection on the socket, leaving all timeouts to the owner. `earlier_uses` is how many routes
    /// have used this token before.
    void start_netcode(netcode::ConnectToken token, std::uint64_t earlier_uses, Time now);

    [[nodiscard]] SocketId id() const { return socket_.id; }
    [[nodiscard]] State state() const;

    /// Whether any bytes have been written to the socket.
    [[nodiscard]] bool used() const { return socket_.used; }

    /// Returns the bytes for the channel, which are empty for a keep-alive. Returns nullopt for any other packet.
    std::optional<Bytes> receive(netcode::PacketBuffer& buffer, Bytes bytes, Time now);

    std::size_t write(Bytes bytes) override { return netcode_ ? netcode_->write(bytes) : socket_.write(bytes); }
    void update(Time now);

    /// Tells a UDP server that the player has gone for good.
    void disconnect();

private:
    /// The socket below netcode. It counts the bytes sent.
    struct RawSocket final : Outlet {
        RawSocket(Sockets& all, SocketId socket, ClientCounters& totals) : sockets(all), id(socket), counters(totals) {}
        std::size_t write(Bytes bytes) override;

        Sockets& sockets;
        SocketId id;
        ClientCounters& counters;
        bool used = false;
    };

    RawSocket socket_;
    std::optional<netcode::Client> netcode_;
};

}  // namespace tumble
