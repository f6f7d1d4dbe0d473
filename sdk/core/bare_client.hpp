#pragma once

#include <vector>

#include "protocol/netcode/token.hpp"
#include "protocol/session/version.hpp"
#include "sdk/core/client.hpp"
#include "sdk/core/input_sender.hpp"

namespace tumble {

/// Identifies one of a client's sockets. They are numbered from 0 in the order of opening.
using SocketId = std::uint32_t;

/// A client's sockets, which Network supplies. None of these may block, or call back into the client.
class Sockets {
public:
    virtual ~Sockets() = default;

    /// Starts connecting a new socket, from a new local port.
    virtual void open(SocketId socket, const netcode::Address& server) = 0;

    /// Returns how many bytes the socket accepted.
    virtual std::size_t write(SocketId socket, Bytes bytes) = 0;
    virtual void close(SocketId socket) = 0;

    /// What error messages call a server. The core itself cannot format an address.
    [[nodiscard]] virtual std::string server_name(const netcode::Address& /*server*/) const { return "the server"; }
};

/// The concrete class behind every Client. It owns no socket and reads no clock: Network supplies both.
class BareClient final : public Client {
public:
    /// Tries `servers`, of which there must be at least one, in turn. `sockets` must last until the state is Closed.
    /// A token in `options` must be one that parse_token() accepts.
    BareClient(ClientOptions options, std::vector<netcode::Address> servers, Sockets& sockets, Time now,
               ProtocolVersions versions = {});

    static const BareClient& of(const Client& client) { return static_cast<const BareClient&>(client); }

    [[nodiscard]] const ReplicaUpdater& updater() const;
    [[nodiscard]] const InputSender& input_sender() const;
    [[nodiscard]] const InputLog& input_log() const { return input_sender().log(); }

    /// The protocol version that the server's Welcome chose. Empty until then, and never changed afterwards.
    [[nodiscard]] std::optional<std::uint32_t> agreed_version() const;

    /// Whether the client has closed and its last handler has returned. Until then its owner must keep it.
    [[nodiscard]] bool finished() const;

    /// Handles one datagram, or the next bytes of a stream.
    void receive(SocketId socket, Bytes bytes, Time now);

    /// Reports that a socket failed, or that the server closed it.
    void socket_closed(SocketId socket, const std::string& why);

    /// Sends what is due and checks for timeouts. Call it every few milliseconds, after receiving what is waiting.
    void update(Time now);
};

}  // namespace tumble
