#pragma once

#include <boost/asio/ip/udp.hpp>

#include "protocol/netcode/packet.hpp"
#include "server/net/acceptor.hpp"
#include "server/session/transport_listener.hpp"

namespace tumble::server {

using asio::ip::udp;

/// The one socket that all UDP clients share.
class UdpPort {
public:
    explicit UdpPort(asio::io_context& io) : socket_(io) {}

    error_code listen(const udp::endpoint& endpoint);
    void start(TransportListener& listener);

    /// Drops the datagram if the kernel has no room for it.
    void send(const netcode::Address& to, Bytes datagram);

private:
    udp::socket socket_;
    udp::endpoint sender_;
    /// One byte more than a datagram may have, so that a longer one is not cut to a valid size.
    std::array<std::uint8_t, netcode::max_packet_size + 1> buffer_{};
};

}  // namespace tumble::server
