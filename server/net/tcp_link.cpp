#include "server/net/tcp_link.hpp"

#include <netinet/tcp.h>

#include "sdk/io/endpoint.hpp"

namespace tumble::server {
namespace {

/// Closing with input unread resets the connection, which can destroy the goodbye. So the client gets to close first.
constexpr Duration tcp_linger = std::chrono::seconds(2);

constexpr Duration proxy_header_timeout = std::chrono::seconds(5);

/// One client's TCP connection. A read is always pending, which keeps this object alive.
///
/// A trusted proxy sends its PROXY header first. Then, if the server has a certificate, the first byte tells TLS from
/// plain messages. The link is registered with the listener before the TLS handshake, so that the listener's limits and
/// timeouts cover the handshake too.
class TcpLink final : public Link, public StreamConnection, public std::enable_shared_from_this<TcpLink> {
public:
    TcpLink(tcp::socket socket, TransportListener& listener, const StreamSecurity& security,
            std::shared_ptr<StreamConnections> connections)
        : StreamConnection(std::move(connections)),
          socket_(std::move(socket)),
          deadline_(socket_.get_executor()),
          listener_(listener),
          security_(security) {}

    void start() {
        error_code error;
        remote_ = netcode::to_address(socket_.remote_endpoint(error));
        if (error || socket_.non_blocking(true, error)) return;
        limit_unsent_bytes(socket_);
        proxied_ = security_.proxies.contains(remote_);
        proxied_ ? release_after(proxy_header_timeout) : open(remote_);
        read();
    }

    std::size_t write(Bytes bytes) override {
        if (tls_) return tls_->write(bytes);
        return may_start_tls_ ? 0 : raw_.write(bytes);
    }

    [[nodiscard]] bool secure() const override { return proxied_ || tls_; }
    [[nodiscard]] std::optional<Duration> round_trip() override { return round_trip_of(socket_); }

    void close() override {
        stage_ = Stage::Closed;
        release_after(tcp_linger);
        finish_writing();
    }

    void shut_down() override {
        if (stage_ == Stage::Closed) return;
        unregister({});
        close();
    }

private:
    enum class Stage : std::uint8_t { Header, Open, Closed };

    /// The socket itself, beneath any TLS.
    struct RawSocket final : Outlet {
        explicit RawSocket(TcpLink& owner) : link(owner) {}
        std::size_t write(Bytes bytes) override { return link.send(bytes); }
        TcpLink& link;
    };

    void open(const netcode::Address& client) {
        stage_ = Stage::Open;
        deadline_.cancel();
        listener_.stream_opened(*this, client);
    }

    void read() {
        socket_.async_read_some(asio::buffer(buffer_),
                                [this, alive = shared_from_this()](const error_code& error, std::size_t size) {
                                    if (error) return release();
                                    const Bytes bytes(buffer_.data(), size);
                                    stage_ == Stage::Header ? receive_header(bytes) : receive(bytes);
                                    read();
                                });
    }

    void receive_header(Bytes bytes) {
        header_.insert(header_.end(), bytes.begin(), bytes.end());
        const Result<ProxyHeader> header = read_proxy_header(header_);
        if (!header) {
            may_start_tls_ = false;
            open(remote_);
            listener_.refuse_stream(*this, header.error().message);
        } else if (header->size > 0) {
            open(header->client.value_or(remote_));
            receive(Bytes(std::exchange(header_, {})).subspan(header->size));
        }
    }

    void receive(Bytes bytes) {
        if (stage_ != Stage::Open || bytes.empty()) return;
        if (std::exchange(may_start_tls_, false) && bytes.front() == tls_first_byte) tls_.emplace(security_.tls, raw_);
        const auto deliver = [this](Bytes text) {
            if (stage_ == Stage::Open) listener_.stream_received(*this, text);
        };
        if (!tls_) return deliver(bytes);
        if (const Result<void> taken = tls_->receive(bytes, deliver); !taken) {
            unregister(taken.error().message);
            close();
        }
    }

    std::size_t send(Bytes bytes) {
        if (blocked_) return 0;
        error_code error;
        const std::size_t sent = socket_.send(asio::buffer(bytes.data(), bytes.size()), 0, error);
        blocked_ = sent < bytes.size();
        // After a real error the link stays blocked, and the read finds the cause.
        if (blocked_ && (!error || error == asio::error::would_block)) await_writable();
        return sent;
    }

    void await_writable() {
        socket_.async_wait(tcp::socket::wait_write, [this, alive = shared_from_this()](const error_code& error) {
            blocked_ = error.failed();
            if (blocked_ || (tls_ && !tls_->flush())) return;
            stage_ == Stage::Open ? listener_.stream_writable(*this) : finish_writing();
        });
    }

    void finish_writing() {
        if (tls_ && !tls_->close()) return;
        error_code ignored;
        ignored = socket_.shutdown(tcp::socket::shutdown_send, ignored);
    }

    void unregister(const std::string& why) {
        if (std::exchange(stage_, Stage::Closed) == Stage::Open) listener_.stream_closed(*this, why);
    }

    void release_after(Duration delay) {
        deadline_.expires_after(delay);
        deadline_.async_wait([self = shared_from_this()](const error_code& cancelled) {
            if (!cancelled) self->release();
        });
    }

    void release() {
        unregister({});
        error_code ignored;
        ignored = socket_.close(ignored);
        deadline_.cancel();
    }

    tcp::socket socket_;
    asio::steady_timer deadline_;
    TransportListener& listener_;
    const StreamSecurity& security_;
    netcode::Address remote_;
    Stage stage_ = Stage::Header;  ///< The listener knows this link only while it is Open.
    bool proxied_ = false;
    bool may_start_tls_ = security_.tls != nullptr;  ///< The first byte has yet to come.
    bool blocked_ = false;
    RawSocket raw_{*this};
    std::optional<TlsStream> tls_;
    std::vector<std::uint8_t> header_;
    std::array<std::uint8_t, 4096> buffer_;
};

}  // namespace

void limit_unsent_bytes(tcp::socket& socket) {
    constexpr int max_unsent_bytes = 64 << 10;
    setsockopt(socket.native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &max_unsent_bytes, sizeof max_unsent_bytes);
}

std::optional<Duration> round_trip_of(tcp::socket& socket) {
    tcp_info info{};
    socklen_t size = sizeof info;
    if (getsockopt(socket.native_handle(), IPPROTO_TCP, TCP_INFO, &info, &size) != 0) return {};
    return std::chrono::microseconds(info.tcpi_rtt);
}

void serve_tcp(tcp::socket socket, TransportListener& listener, const StreamSecurity& security,
               std::shared_ptr<StreamConnections> connections) {
    std::make_shared<TcpLink>(std::move(socket), listener, security, std::move(connections))->start();
}

}  // namespace tumble::server
