#include "server/net/web_stream.hpp"

namespace tumble::server {

void WebStream::open(const TlsContext& context, std::function<void(const error_code&)> done) {
    auto peeked = [this, context, done = std::move(done)](const error_code& error, std::size_t) {
        SSL* ssl = !error && context && first_byte_ == tls_first_byte ? SSL_new(context.get()) : nullptr;
        ssl == nullptr ? done(error) : tls_.emplace(socket_, ssl).async_handshake(asio::ssl::stream_base::server, done);
    };
    socket_.async_receive(asio::buffer(&first_byte_, 1), tcp::socket::message_peek, std::move(peeked));
}

void WebStream::cancel() {
    error_code ignored;
    ignored = socket_.cancel(ignored);
}

void WebStream::finish(Linger linger, std::function<void()> done) {
    auto notified = [this, linger, done = std::move(done)](error_code error) {
        if (!error) error = socket_.shutdown(tcp::socket::shutdown_send, error);
        if (error || linger == Linger::No) close();
        discard_input(done);
    };
    if (!tls_) return notified({});
    // TLS does not require waiting for the peer's own close_notify, and many clients send none.
    SSL_set_shutdown(tls_->native_handle(), SSL_get_shutdown(tls_->native_handle()) | SSL_RECEIVED_SHUTDOWN);
    tls_->async_shutdown(std::move(notified));
}

void WebStream::discard_input(std::function<void()> done) {
    const auto bytes = std::make_shared<std::array<char, 4096>>();
    socket_.async_read_some(asio::buffer(*bytes),
                            [this, bytes, done = std::move(done)](const error_code& error, std::size_t) {
                                if (!error) return discard_input(done);
                                close();
                                done();
                            });
}

void WebStream::close() {
    error_code ignored;
    ignored = socket_.close(ignored);
}

void WebStream::read(const Pieces<asio::mutable_buffer>& pieces, Done done) {
    tls_ ? tls_->async_read_some(pieces, std::move(done)) : socket_.async_read_some(pieces, std::move(done));
}

void WebStream::write(const Pieces<asio::const_buffer>& pieces, Done done) {
    tls_ ? tls_->async_write_some(pieces, std::move(done)) : socket_.async_write_some(pieces, std::move(done));
}

}  // namespace tumble::server
