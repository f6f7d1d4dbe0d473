#include "server/net/udp_port.hpp"

#include "sdk/io/endpoint.hpp"

namespace tumble::server {
namespace {

/// The socket buffer size to request. The kernel grants up to net.core.rmem_max and wmem_max.
constexpr int udp_buffer_bytes = 8 << 20;

/// How many datagrams are read before timers and streams get their turn.
constexpr int datagrams_per_turn = 256;

}  // namespace

error_code UdpPort::listen(const udp::endpoint& endpoint) {
    try {
        socket_ = udp::socket(socket_.get_executor(), endpoint);
        socket_.non_blocking(true);
        socket_.set_option(udp::socket::receive_buffer_size(udp_buffer_bytes));
        socket_.set_option(udp::socket::send_buffer_size(udp_buffer_bytes));
    } catch (const boost::system::system_error& error) {
        return error.code();
    }
    return {};
}

void UdpPort::start(TransportListener& listener) {
    socket_.async_receive_from(asio::buffer(buffer_), sender_, [this, &listener](error_code error, std::size_t size) {
        // An error belongs to one datagram, often one sent to a peer that has gone. It must not stop the reading.
        for (int count = 1; error != asio::error::would_block; ++count) {
            if (!error) listener.receive_datagram(netcode::to_address(sender_), {buffer_.data(), size});
            if (count == datagrams_per_turn) break;
            size = socket_.receive_from(asio::buffer(buffer_), sender_, 0, error);
        }
        start(listener);
    });
}

void UdpPort::send(const netcode::Address& to, Bytes datagram) {
    error_code ignored;
    socket_.send_to(asio::buffer(datagram.data(), datagram.size()), netcode::to_endpoint<udp::endpoint>(to), 0,
                    ignored);
}

}  // namespace tumble::server
