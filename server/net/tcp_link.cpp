#include "tcp_link.hpp"

#include <netinet/tcp.h>

#include "tumble/protocol/io/endpoint.hpp"

namespace tumble::server {
namespace {

/// The kernel takes no more once this much is unsent, so a slow reader is skipped instead of fed stale snapshots.
constexpr int max_unsent_bytes = 64 << 10;

/// Closing with input unread resets the connection, which can destroy the goodbye. So the client gets to close first.
constexpr Duration tcp_linger = std::chrono::seconds(2);

/// Kept alive by its read, which is always pending.
class TcpLink final : public Link, public std::enable_shared_from_this<TcpLink> {
public:
    TcpLink(tcp::socket socket, Host& host)
        : socket_(std::move(socket)), linger_(socket_.get_executor()), host_(&host) {}

    void start() {
        error_code error;
        const tcp::endpoint remote = socket_.remote_endpoint(error);
        if (error || socket_.non_blocking(true, error)) return;
        setsockopt(socket_.native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &max_unsent_bytes, sizeof max_unsent_bytes);
        host_->stream_opened(*this, netcode::to_address(remote));
        read();
    }

    std::size_t write(Bytes bytes) override {
        if (blocked_) return 0;
        error_code error;
        const std::size_t sent = socket_.send(asio::buffer(bytes.data(), bytes.size()), 0, error);
        blocked_ = sent < bytes.size();
        // After a real error it stays blocked, and the read finds the cause.
        if (blocked_ && (!error || error == asio::error::would_block)) await_room();
        return sent;
    }

    void close() override {
        host_ = nullptr;
        error_code ignored;
        ignored = socket_.shutdown(tcp::socket::shutdown_send, ignored);
        linger_.expires_after(tcp_linger);
        linger_.async_wait([self = shared_from_this()](const error_code& /*error*/) { self->release(); });
    }

private:
    void read() {
        socket_.async_read_some(asio::buffer(buffer_),
                                [this, alive = shared_from_this()](const error_code& error, std::size_t size) {
                                    if (error) {
                                        release();
                                        return;
                                    }
                                    if (host_ != nullptr) host_->stream_received(*this, {buffer_.data(), size});
                                    read();
                                });
    }

    void await_room() {
        socket_.async_wait(tcp::socket::wait_write, [this, alive = shared_from_this()](const error_code& error) {
            blocked_ = error.failed();
            if (!blocked_ && host_ != nullptr) host_->stream_writable(*this);
        });
    }

    void release() {
        if (host_ != nullptr) std::exchange(host_, nullptr)->stream_closed(*this);
        error_code ignored;
        ignored = socket_.close(ignored);
        linger_.cancel();
    }

    tcp::socket socket_;
    asio::steady_timer linger_;
    Host* host_;  ///< Null once the host has let go.
    bool blocked_ = false;
    std::array<std::uint8_t, 4096> buffer_;
};

}  // namespace

void serve_tcp(tcp::socket socket, Host& host) { std::make_shared<TcpLink>(std::move(socket), host)->start(); }

}  // namespace tumble::server
