#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <span>

#include <boost/asio/ip/udp.hpp>

#include "protocol/netcode/packet.hpp"
#include "server/net/acceptor.hpp"

namespace tumble::server {

using asio::ip::udp;

/// The one socket that all UDP clients share. One system call reads or writes many datagrams.
class UdpPort {
public:
    using Receiver = std::function<void(std::span<const netcode::Datagram>)>;

    explicit UdpPort(asio::io_context& io);
    ~UdpPort();
    UdpPort(const UdpPort&) = delete;
    UdpPort& operator=(const UdpPort&) = delete;

    error_code listen(const udp::endpoint& endpoint);
    [[nodiscard]] std::uint16_t port() const { return socket_.local_endpoint().port(); }
    void start(Receiver receiver);

    /// Sends up to DatagramSender::batch_size, and drops those that the kernel refuses. Any thread may call it.
    void send(std::span<const netcode::Datagram> datagrams);

private:
    struct Inbox;

    void await_datagrams();
    void receive();
    void send(std::span<const netcode::Datagram> datagrams, bool segment);

    udp::socket socket_;
    int descriptor_ = -1;  ///< The socket's, for threads that may not touch Asio's object.
    std::atomic<bool> can_segment_ = false;
    Receiver receiver_;
    std::unique_ptr<Inbox> inbox_;
};

}  // namespace tumble::server
