#include "server/net/acceptor.hpp"

namespace tumble::server {

Acceptor::Acceptor(asio::io_context& io, std::function<void(tcp::socket)> accepted)
    : acceptor_(io), pause_(io), accepted_(std::move(accepted)) {}

error_code Acceptor::listen(const tcp::endpoint& endpoint) {
    try {
        acceptor_ = tcp::acceptor(acceptor_.get_executor(), endpoint);
    } catch (const boost::system::system_error& error) {
        return error.code();
    }
    return {};
}

void Acceptor::start() {
    acceptor_.async_accept([this](const error_code& error, tcp::socket socket) {
        if (!error) {
            error_code ignored;
            ignored = socket.set_option(tcp::no_delay(true), ignored);
            accepted_(std::move(socket));
            start();
            return;
        }
        // Most likely out of descriptors. The connection is still waiting, so trying again at once would spin.
        pause_.expires_after(std::chrono::milliseconds(100));
        pause_.async_wait([this](const error_code& /*error*/) { start(); });
    });
}

}  // namespace tumble::server
