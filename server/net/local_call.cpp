#include "server/net/local_call.hpp"

#include <limits>

#include <boost/asio/write.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>

namespace tumble::server {
namespace {

constexpr std::chrono::seconds local_call_timeout(5);

/// The most that the parser may leave unread: a header, or the line before a chunk.
constexpr std::size_t max_unparsed_bytes = 64 << 10;

/// Makes one HTTP request. Its pending asynchronous operation keeps it alive.
class LocalCaller : public std::enable_shared_from_this<LocalCaller> {
public:
    LocalCaller(asio::io_context& io, LocalCall call) : call_(std::move(call)), socket_(io), deadline_(io) {
        request_ = call_.method + ' ' + call_.path + " HTTP/1.1\r\nHost: localhost:" + std::to_string(call_.port) +
                   "\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: " +
                   std::to_string(call_.body.size()) + "\r\n\r\n" + call_.body;
        parser_.eager(true);
        parser_.body_limit(std::numeric_limits<std::uint64_t>::max());  // The body is handed on, and not kept.
    }

    void start() {
        deadline_.expires_after(local_call_timeout);
        deadline_.async_wait([self = shared_from_this()](const error_code& cancelled) {
            if (!cancelled) self->end(asio::error::timed_out);
        });
        socket_.async_connect(
            {asio::ip::address_v4::loopback(), call_.port},
            [self = shared_from_this()](const error_code& error) { error ? self->end(error) : self->write(); });
    }

private:
    void write() {
        if (call_.endless) deadline_.cancel();
        asio::async_write(socket_, asio::buffer(request_),
                          [self = shared_from_this()](const error_code& error, std::size_t) {
                              error ? self->end(error) : self->read();
                          });
    }

    void read() {
        socket_.async_read_some(asio::buffer(buffer_), [self = shared_from_this()](error_code error, std::size_t size) {
            if (!error) {
                error = self->parse({self->buffer_.data(), size});
            } else if (error == asio::error::eof && self->parser_.got_some()) {
                self->parser_.put_eof(error);
            }
            error || self->parser_.is_done() ? self->end(error) : self->read();
        });
    }

    error_code parse(std::string_view bytes) {
        unparsed_ += bytes;
        error_code error;
        while (!error && !unparsed_.empty() && !parser_.is_done()) {
            unparsed_.erase(0, parser_.put(asio::const_buffer(unparsed_.data(), unparsed_.size()), error));
        }
        if (const std::string piece = std::exchange(parser_.get().body(), {}); !piece.empty()) call_.on_body(piece);
        const bool waiting = error == boost::beast::http::error::need_more && unparsed_.size() <= max_unparsed_bytes;
        return waiting ? error_code{} : error;
    }

    void end(const error_code& error) {
        error_code ignored;
        ignored = socket_.close(ignored);
        deadline_.cancel();
        if (const auto on_end = std::exchange(call_.on_end, {})) {
            on_end(error ? fail(error.message()) : Result<unsigned>(parser_.get().result_int()));
        }
    }

    LocalCall call_;
    tcp::socket socket_;
    asio::steady_timer deadline_;
    std::string request_;
    std::array<char, 4096> buffer_{};
    std::string unparsed_;
    boost::beast::http::response_parser<boost::beast::http::string_body> parser_;
};

}  // namespace

void start_local_call(asio::io_context& io, LocalCall call) {
    std::make_shared<LocalCaller>(io, std::move(call))->start();
}

}  // namespace tumble::server
