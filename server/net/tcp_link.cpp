#include "server/net/tcp_link.hpp"

#include <netinet/tcp.h>

#include "sdk/io/endpoint.hpp"

namespace tumble::server {
namespace {

/// Closing with input unread resets the connection, which can destroy the goodbye. So the client gets to close first.
constexpr Duration tcp_linger = std::chrono::seconds(2);

constexpr Duration proxy_header_timeout = std::chrono::seconds(5);

/// Kept alive by its read, which is always pending.
///
/// A declared proxy starts with its header. Then, if the server has a certificate, the first byte tells TLS from plain
/// messages. The host has the link during the TLS handshake, so that its limits and timeouts cover that too.
class TcpLink final : public Link, public std::enable_shared_from_this<TcpLink> {
public:
    TcpLink(tcp::socket socket, TransportListener& host, const StreamSecurity& security)
        : socket_(std::move(socket)), deadline_(socket_.get_executor()), host_(host), security_(security) {}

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
        return undecided_ ? 0 : wire_.write(bytes);
    }

    [[nodiscard]] bool secure() const override { return proxied_ || tls_; }
    [[nodiscard]] std::optional<Duration> round_trip() override { return round_trip_of(socket_); }

    void close() override {
        stage_ = Stage::Closed;
        release_after(tcp_linger);
        finish_writing();
    }

private:
    enum class Stage : std::uint8_t { Header, Open, Closed };

    /// The socket itself, beneath any TLS.
    struct Wire final : Outlet {
        explicit Wire(TcpLink& owner) : link(owner) {}
        std::size_t write(Bytes bytes) override { return link.send(bytes); }
        TcpLink& link;
    };

    void open(const netcode::Address& client) {
        stage_ = Stage::Open;
        deadline_.cancel();
        host_.stream_opened(*this, client);
    }

    void read() {
        socket_.async_read_some(asio::buffer(buffer_),
                                [this, alive = shared_from_this()](const error_code& error, std::size_t size) {
                                    if (error) return release();
                                    const Bytes bytes(buffer_.data(), size);
                                    stage_ == Stage::Header ? take_header(bytes) : take(bytes);
                                    read();
                                });
    }

    void take_header(Bytes bytes) {
        header_.insert(header_.end(), bytes.begin(), bytes.end());
        const Result<ProxyHeader> header = read_proxy_header(header_);
        if (!header) {
            undecided_ = false;
            open(remote_);
            host_.refuse_stream(*this, header.error().message);
        } else if (header->size > 0) {
            open(header->client.value_or(remote_));
            take(Bytes(std::exchange(header_, {})).subspan(header->size));
        }
    }

    void take(Bytes bytes) {
        if (stage_ != Stage::Open || bytes.empty()) return;
        if (std::exchange(undecided_, false) && bytes.front() == tls_first_byte) tls_.emplace(security_.tls, wire_);
        const auto deliver = [this](Bytes text) {
            if (stage_ == Stage::Open) host_.stream_received(*this, text);
        };
        if (!tls_) return deliver(bytes);
        if (const Result<void> taken = tls_->receive(bytes, deliver); !taken) {
            leave_host(taken.error().message);
            close();
        }
    }

    std::size_t send(Bytes bytes) {
        if (blocked_) return 0;
        error_code error;
        const std::size_t sent = socket_.send(asio::buffer(bytes.data(), bytes.size()), 0, error);
        blocked_ = sent < bytes.size();
        // After a real error it stays blocked, and the read finds the cause.
        if (blocked_ && (!error || error == asio::error::would_block)) await_room();
        return sent;
    }

    void await_room() {
        socket_.async_wait(tcp::socket::wait_write, [this, alive = shared_from_this()](const error_code& error) {
            blocked_ = error.failed();
            if (blocked_ || (tls_ && !tls_->flush())) return;
            stage_ == Stage::Open ? host_.stream_writable(*this) : finish_writing();
        });
    }

    void finish_writing() {
        if (tls_ && !tls_->flush()) return;
        error_code ignored;
        ignored = socket_.shutdown(tcp::socket::shutdown_send, ignored);
    }

    void leave_host(const std::string& why) {
        if (std::exchange(stage_, Stage::Closed) == Stage::Open) host_.stream_closed(*this, why);
    }

    void release_after(Duration delay) {
        deadline_.expires_after(delay);
        deadline_.async_wait([self = shared_from_this()](const error_code& cancelled) {
            if (!cancelled) self->release();
        });
    }

    void release() {
        leave_host({});
        error_code ignored;
        ignored = socket_.close(ignored);
        deadline_.cancel();
    }

    tcp::socket socket_;
    asio::steady_timer deadline_;
    TransportListener& host_;
    const StreamSecurity& security_;
    netcode::Address remote_;
    Stage stage_ = Stage::Header;  ///< The host has the link while it is Open.
    bool proxied_ = false;
    bool undecided_ = security_.tls != nullptr;  ///< Whether TLS may yet start.
    bool blocked_ = false;
    Wire wire_{*this};
    std::optional<TlsStream> tls_;
    std::vector<std::uint8_t> header_;
    std::array<std::uint8_t, 4096> buffer_;
};

}  // namespace

void limit_unsent_bytes(tcp::socket& socket) {
    constexpr int most = 64 << 10;
    setsockopt(socket.native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &most, sizeof most);
}

std::optional<Duration> round_trip_of(tcp::socket& socket) {
    tcp_info info{};
    socklen_t size = sizeof info;
    if (getsockopt(socket.native_handle(), IPPROTO_TCP, TCP_INFO, &info, &size) != 0) return {};
    return std::chrono::microseconds(info.tcpi_rtt);
}

void serve_tcp(tcp::socket socket, TransportListener& host, const StreamSecurity& security) {
    std::make_shared<TcpLink>(std::move(socket), host, security)->start();
}

}  // namespace tumble::server
