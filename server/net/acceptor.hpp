#pragma once

#include <functional>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>

namespace tumble::server {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

/// Listens on a TCP port and hands over each connection.
class Acceptor {
public:
    Acceptor(asio::io_context& io, std::function<void(tcp::socket)> accepted);

    /// May be called again, to move to another port.
    error_code listen(const tcp::endpoint& endpoint);
    [[nodiscard]] std::uint16_t port() const { return acceptor_.local_endpoint().port(); }

    void start();

private:
    tcp::acceptor acceptor_;
    asio::steady_timer pause_;
    std::function<void(tcp::socket)> accepted_;
};

}  // namespace tumble::server
