#pragma once

#include <array>
#include <memory>
#include <optional>

#include <boost/asio/ssl/stream.hpp>

#include "sdk/io/tls.hpp"
#include "server/net/acceptor.hpp"

namespace tumble::server {

/// A connection to the HTTP port, with or without TLS. It is one type, so that Beast is compiled once for both.
class WebStream {
public:
    using executor_type = tcp::socket::executor_type;  // NOLINT(readability-identifier-naming): Asio's name
    using Done = std::function<void(const error_code&, std::size_t)>;

    explicit WebStream(tcp::socket socket) : socket_(std::move(socket)) {}
    WebStream(const WebStream&) = delete;
    WebStream& operator=(const WebStream&) = delete;

    /// Waits for the first byte. If that byte starts TLS and `context` is not null, runs the TLS handshake.
    void open(const TlsContext& context, std::function<void(const error_code&)> done);

    [[nodiscard]] bool encrypted() const { return tls_.has_value(); }
    tcp::socket& socket() { return socket_; }
    executor_type get_executor() { return socket_.get_executor(); }

    /// Ends every operation that is under way, and leaves the connection open.
    void cancel();
    /// Ends every operation that is under way, and the connection.
    void close();

    /// Whether to wait for the peer to close. Closing with input unread resets the connection, which can destroy what
    /// was sent last.
    enum class Linger : std::uint8_t { No, Yes };

    /// Closes in good order, with TLS's close_notify. No operation may be under way, and the caller limits the time.
    void finish(Linger linger, std::function<void()> done);

    template <class Buffers, class Handler>
    void async_read_some(const Buffers& buffers, Handler&& handler) {
        read(gather<asio::mutable_buffer>(buffers), share(std::forward<Handler>(handler)));
    }

    template <class Buffers, class Handler>
    void async_write_some(const Buffers& buffers, Handler&& handler) {
        write(gather<asio::const_buffer>(buffers), share(std::forward<Handler>(handler)));
    }

private:
    template <class Buffer>
    using Pieces = std::array<Buffer, 16>;

    /// Takes only the first buffers of a sequence, which read_some and write_some allow.
    template <class Buffer, class Buffers>
    static Pieces<Buffer> gather(const Buffers& buffers) {
        Pieces<Buffer> pieces;
        auto next = asio::buffer_sequence_begin(buffers);
        for (std::size_t i = 0; i < pieces.size() && next != asio::buffer_sequence_end(buffers); ++next) {
            pieces[i++] = *next;
        }
        return pieces;
    }

    /// Wraps one of Beast's move-only handlers, so that std::function can hold it.
    template <class Handler>
    static Done share(Handler&& handler) {
        return [shared = std::make_shared<std::decay_t<Handler>>(std::forward<Handler>(handler))](
                   const error_code& error, std::size_t size) { (*shared)(error, size); };
    }

    void discard_input(std::function<void()> done);
    void read(const Pieces<asio::mutable_buffer>& pieces, Done done);
    void write(const Pieces<asio::const_buffer>& pieces, Done done);

    tcp::socket socket_;
    std::optional<asio::ssl::stream<tcp::socket&>> tls_;
    std::uint8_t first_byte_ = 0;
};

}  // namespace tumble::server
