#include "server/net/websocket_link.hpp"

#include <boost/beast/websocket/stream.hpp>

#include "protocol/channel/bytes.hpp"
#include "protocol/channel/fifo.hpp"
#include "sdk/io/endpoint.hpp"
#include "server/net/tcp_link.hpp"

namespace tumble::server {

// Beast finds these two functions by argument-dependent lookup.

void beast_close_socket(WebStream& stream) { stream.close(); }

template <class Handler>
void async_teardown(boost::beast::role_type /*role*/, WebStream& stream, Handler&& handler) {
    const auto shared = std::make_shared<std::decay_t<Handler>>(std::forward<Handler>(handler));
    stream.finish(WebStream::Linger::Yes, [shared] { (*shared)(error_code{}); });
}

namespace {

namespace websocket = boost::beast::websocket;

/// The most bytes that wait here to be framed. The listener keeps the rest, and so learns that the client is slow.
constexpr std::size_t max_unframed_bytes = 64 << 10;

constexpr std::size_t size_prefix_bytes = sizeof(std::uint32_t);
constexpr std::size_t websocket_read_bytes = 4096;

/// Limits the time to answer the upgrade, and the time for the last messages and the closing handshake.
constexpr Duration websocket_timeout = std::chrono::seconds(5);

/// Turns the listener's stream of size-prefixed messages into binary WebSocket messages, and back. Kept alive by its
/// pending operations.
class WebSocketLink final : public Link, public StreamConnection, public std::enable_shared_from_this<WebSocketLink> {
public:
    WebSocketLink(std::unique_ptr<WebStream> stream, const WebContext& context)
        : StreamConnection(context.connections),
          stream_(std::move(stream)),
          socket_(*stream_),
          deadline_(stream_->get_executor()),
          context_(context) {
        socket_.binary(true);
        socket_.auto_fragment(false);
        socket_.read_message_max(0);  // No limit here: the listener refuses a long message, and says why.
    }

    void start(const HttpRequest& request) {
        error_code error;
        netcode::Address remote = netcode::to_address(stream_->socket().remote_endpoint(error));
        if (error) return;
        secure_ = stream_->encrypted() || context_.security.proxies.contains(remote);
        remote = context_.security.proxies.client_of(remote, forwarded_for(request));
        limit_unsent_bytes(stream_->socket());
        start_deadline();
        socket_.async_accept(request, [this, alive = shared_from_this(), remote](const error_code& refused) {
            deadline_.cancel();
            if (refused) return;
            listener_ = &context_.host;
            listener_->stream_opened(*this, remote);
            read();
        });
    }

    std::size_t write(Bytes bytes) override {
        const std::size_t taken = std::min(bytes.size(), max_unframed_bytes - unframed_.size());
        unframed_.append(bytes.first(taken));
        listener_waits_ = taken < bytes.size();
        send_next();
        return taken;
    }

    [[nodiscard]] bool secure() const override { return secure_; }
    [[nodiscard]] Carrier carrier() const override { return Carrier::WebSocket; }
    [[nodiscard]] std::optional<Duration> round_trip() override { return round_trip_of(stream_->socket()); }

    void close() override {
        finish(context_.host.stopping() ? websocket::close_code::going_away : websocket::close_code::normal);
    }

    void shut_down() override {
        if (listener_ == nullptr) return;
        std::exchange(listener_, nullptr)->stream_closed(*this, {});
        finish(websocket::close_code::going_away);
    }

private:
    void read() {
        const std::size_t held = incoming_.size();
        incoming_.resize(held + websocket_read_bytes);
        socket_.async_read_some(asio::buffer(incoming_) + held,
                                [this, alive = shared_from_this(), held](const error_code& error, std::size_t size) {
                                    incoming_.resize(held + size);
                                    if (error) {
                                        release();
                                        return;
                                    }
                                    receive_piece();
                                    read();
                                });
    }

    void receive_piece() {
        if (socket_.got_text() && listener_ != nullptr) {
            std::exchange(listener_, nullptr)->stream_closed(*this, {});
            finish({websocket::close_code::unknown_data, "send binary messages, each one a FlatBuffer"});
        }
        const auto size = static_cast<std::uint32_t>(incoming_.size() - size_prefix_bytes);
        const bool whole = socket_.is_message_done() || size > context_.max_message_bytes;
        ByteWriter(incoming_).put(size);
        // Even part of a message shows that the client is alive.
        if (listener_ != nullptr) listener_->stream_received(*this, whole ? Bytes(incoming_) : Bytes());
        if (!whole) return;
        incoming_.resize(size_prefix_bytes);
        if (incoming_.capacity() > 2 * websocket_read_bytes) incoming_.shrink_to_fit();
    }

    /// Sends the next message, or as much of it as has come, as one frame.
    void send_next() {
        if (sending_) return;
        if (unsent_of_message_ == 0 && unframed_.size() >= size_prefix_bytes) {
            unsent_of_message_ = ByteReader(unframed_.items()).get<std::uint32_t>();
            unframed_.pop(size_prefix_bytes);
        }
        const Bytes piece = unframed_.items().first(std::min<std::size_t>(unsent_of_message_, unframed_.size()));
        if (piece.empty()) {
            if (close_reason_) send_close();
            return;
        }
        frame_.assign(piece.begin(), piece.end());
        unframed_.pop(frame_.size());
        unsent_of_message_ -= static_cast<std::uint32_t>(frame_.size());
        sending_ = true;
        socket_.async_write_some(unsent_of_message_ == 0, asio::buffer(frame_),
                                 [this, alive = shared_from_this()](const error_code& error, std::size_t) {
                                     if (error) return;  // The read finds the cause.
                                     sending_ = false;
                                     if (listener_ != nullptr && listener_waits_) listener_->stream_writable(*this);
                                     send_next();
                                 });
    }

    void finish(const websocket::close_reason& reason) {
        listener_ = nullptr;
        close_reason_ = reason;
        start_deadline();
        send_next();
    }

    void send_close() {
        sending_ = true;
        socket_.async_close(*close_reason_,
                            [self = shared_from_this()](const error_code& /*error*/) { self->release(); });
    }

    void start_deadline() {
        deadline_.expires_after(websocket_timeout);
        deadline_.async_wait([self = shared_from_this()](const error_code& cancelled) {
            if (!cancelled) self->release();
        });
    }

    void release() {
        if (listener_ != nullptr) std::exchange(listener_, nullptr)->stream_closed(*this, {});
        stream_->close();
        deadline_.cancel();
    }

    std::unique_ptr<WebStream> stream_;
    websocket::stream<WebStream&, false> socket_;
    asio::steady_timer deadline_;
    const WebContext& context_;
    TransportListener* listener_ = nullptr;  ///< Null unless the listener knows this link.
    std::vector<std::uint8_t> incoming_ = std::vector<std::uint8_t>(size_prefix_bytes);
    Fifo<std::uint8_t> unframed_;
    std::vector<std::uint8_t> frame_;
    std::uint32_t unsent_of_message_ = 0;
    bool secure_ = false;
    bool sending_ = false;
    bool listener_waits_ = false;
    std::optional<websocket::close_reason> close_reason_;
};

}  // namespace

void serve_websocket(std::unique_ptr<WebStream> stream, const HttpRequest& request, const WebContext& context) {
    std::make_shared<WebSocketLink>(std::move(stream), context)->start(request);
}

}  // namespace tumble::server
