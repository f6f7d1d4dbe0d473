#include "server/net/http.hpp"

#include <memory>
#include <optional>

#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/beast/websocket/rfc6455.hpp>

#include "sdk/io/endpoint.hpp"
#include "server/net/static_files.hpp"
#include "server/net/websocket_link.hpp"

namespace tumble::server {
namespace {

namespace http = boost::beast::http;
using HttpResponse = http::response<http::string_body>;

constexpr std::uint32_t max_http_header_bytes = 16 << 10;
constexpr std::uint64_t max_http_body_bytes = 16 << 10;

/// For reading a request, and again for writing its response.
constexpr std::chrono::seconds http_timeout(10);

/// Each piece of a file gets that time anew, so a slow link needs only 13 KB a second.
constexpr std::size_t file_piece_bytes = 128 << 10;

/// For closing in good order.
constexpr std::chrono::seconds http_close_timeout(2);

/// The viewer loads nothing from elsewhere, and no other page may frame it to borrow its user's clicks. It may compile
/// WebAssembly, which lets it evaluate no JavaScript. A glTF file's embedded buffers and images are read from data:
/// and blob: addresses, and Draco is decoded in a worker that starts from a blob.
constexpr const char* viewer_policy =
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; base-uri 'none'; form-action 'none'; "
    "connect-src 'self' data: blob:; img-src 'self' data: blob:; worker-src blob:; "
    "frame-ancestors 'none'; object-src 'none'";

HttpResponse text_response(http::status status, std::string text) {
    HttpResponse response(status, 11, std::move(text));
    response.set(http::field::content_type, "text/plain; charset=utf-8");
    return response;
}

HttpResponse forbidden(const Error& error) { return text_response(http::status::forbidden, error.message + '\n'); }

HttpResponse file_response(const StaticFile& file, const HttpRequest& request) {
    HttpResponse response(http::status::not_modified, 11);
    response.set(http::field::etag, file.etag);
    response.set(http::field::cache_control, "no-cache");
    response.set(http::field::vary, "Accept-Encoding");
    response.set("Content-Security-Policy", viewer_policy);
    if (has_cached(request, file.etag)) return response;

    const bool gzip = prefers_gzip(request);
    response.result(http::status::ok);
    response.set(http::field::content_type, file.type);
    if (gzip) response.set(http::field::content_encoding, "gzip");
    response.body() = gzip ? file.gzipped : file.bytes;
    return response;
}

HttpResponse to_http(WebResponse answer) {
    HttpResponse response(static_cast<http::status>(answer.status), 11, std::move(answer.body));
    response.set(http::field::content_type, answer.type);
    response.set(http::field::cache_control, "no-store");
    for (const auto& [name, value] : answer.headers) response.set(name, value);
    return response;
}

/// For a page that would send its token in the clear. A browser takes what follows "#" along to the new address.
HttpResponse to_https(const HttpRequest& request, bool has_certificate) {
    if (!has_certificate) {
        return forbidden(
            {"this server takes a token only over TLS, and has no certificate: "
             "open its proxy's https:// address, or give it tls.certificate and tls.key"});
    }
    HttpResponse response = text_response(http::status::temporary_redirect, "use https://\n");
    response.set(http::field::location, "https://" + std::string(request[http::field::host]) + '/');
    return response;
}

HttpResponse viewer_response(const HttpRequest& request, std::string_view path, const WebAccess& access) {
    const auto file = std::ranges::find(viewer_files(), path, &StaticFile::path);
    if (file == viewer_files().end()) {
        return text_response(http::status::not_found,
                             path == "/" ? "this server was built without the viewer\n" : "not found\n");
    }
    if (request.method() != http::verb::get && request.method() != http::verb::head) {
        HttpResponse refusal = text_response(http::status::method_not_allowed, "use GET\n");
        refusal.set(http::field::allow, "GET, HEAD");
        return refusal;
    }
    // A page is not told why its WebSocket was refused, so its user hears it here.
    const Result<void> allowed = access.check_host(request[http::field::host]);
    return allowed ? file_response(*file, request) : forbidden(allowed.error());
}

class HttpSession final : public StreamConnection, public std::enable_shared_from_this<HttpSession> {
public:
    HttpSession(tcp::socket socket, const netcode::Address& remote, const WebContext& context)
        : StreamConnection(context.connections),
          stream_(std::make_unique<WebStream>(std::move(socket))),
          deadline_(stream_->get_executor()),
          context_(context),
          remote_(remote),
          address_count_(context.address_count) {
        address_count_->add(remote_);
    }

    ~HttpSession() override { address_count_->remove(remote_); }
    HttpSession(const HttpSession&) = delete;
    HttpSession& operator=(const HttpSession&) = delete;

    void start() {
        set_deadline(http_timeout);
        stream_->open(context_.security.tls, [self = shared_from_this()](const error_code& error) {
            if (!error) self->read();
        });
    }

    /// A request that has been read is still answered, unless it is for a file.
    void shut_down() override {
        closing_ = true;
        if (waiting_ || file_) stream_->cancel();
    }

private:
    void set_deadline(Duration delay) {
        deadline_.expires_after(delay);
        deadline_.async_wait([session = weak_from_this()](const error_code& cancelled) {
            if (const auto self = session.lock(); self && self->stream_ && !cancelled) self->time_out();
        });
    }

    void time_out() {
        if (closing_ || !waiting_) return stream_->close();
        shut_down();
        set_deadline(http_close_timeout);
    }

    void read() {
        if (closing_) return finish(WebStream::Linger::No);
        waiting_ = true;
        parser_.emplace();
        parser_->header_limit(max_http_header_bytes);
        parser_->body_limit(max_http_body_bytes);
        http::async_read_header(*stream_, buffer_, *parser_,
                                [self = shared_from_this()](const error_code& error, std::size_t) {
                                    error || self->parser_->is_done() ? self->take(error) : self->invite_body();
                                });
    }

    void invite_body() {
        if (!expects_continue(parser_->get())) return read_body();
        static constexpr std::string_view interim = "HTTP/1.1 100 Continue\r\n\r\n";
        asio::async_write(*stream_, asio::buffer(interim),
                          [self = shared_from_this()](const error_code& error, std::size_t) {
                              if (!error) self->read_body();
                          });
    }

    void read_body() {
        http::async_read(*stream_, buffer_, *parser_,
                         [self = shared_from_this()](const error_code& error, std::size_t) { self->take(error); });
    }

    void take(const error_code& problem) {
        waiting_ = false;
        if (problem == http::error::end_of_stream || problem == asio::error::operation_aborted) {
            return finish(WebStream::Linger::No);
        }
        const HttpRequest& request = parser_->get();
        if (problem == http::error::body_limit) {
            const std::string why = "a body may have at most " + std::to_string(max_http_body_bytes) + " bytes\n";
            respond(text_response(http::status::payload_too_large, why), false);
        } else if (problem) {
            respond(text_response(http::status::bad_request, problem.message() + '\n'), false);
        } else if (boost::beast::websocket::is_upgrade(request)) {
            upgrade(request);
        } else {
            route(request);
        }
    }

    void route(const HttpRequest& request) {
        const std::string_view path = request.target().substr(0, request.target().find('?'));
        const Proxies& proxies = context_.security.proxies;
        const WebRequest plain{
            .method = request.method() == http::verb::head ? "GET" : std::string_view(request.method_string()),
            .path = path,
            .authorization = request[http::field::authorization],
            .body = request.body(),
            .client = proxies.client_of(remote_, forwarded_for(request)).unmapped(),
            .secure = stream_->encrypted() || proxies.contains(remote_),
        };
        // The time that the server takes to answer, as when it builds a world, is not held against the client.
        deadline_.cancel();
        const auto send = [self = shared_from_this(), keep_alive = request.keep_alive()](HttpResponse response) {
            self->set_deadline(http_timeout);
            self->respond(std::move(response), keep_alive);
        };
        const bool routed = context_.routes(plain, [self = shared_from_this(), send](WebResponse answer) {
            self->file_ = std::move(answer.file);
            send(to_http(std::move(answer)));
        });
        if (routed) return;
        const bool exposes_token = path == "/" && !plain.secure && !context_.access.keyless;
        send(exposes_token ? to_https(request, context_.security.tls != nullptr)
                           : viewer_response(request, path, context_.access));
    }

    void upgrade(const HttpRequest& request) {
        const std::string_view host = request[http::field::host];
        const Result<void> allowed = context_.access.check_host(host).and_then(
            [&] { return context_.access.check_origin(request[http::field::origin], host, stream_->encrypted()); });
        allowed ? serve_websocket(std::move(stream_), request, context_) : respond(forbidden(allowed.error()), false);
    }

    void respond(HttpResponse response, bool keep_alive) {
        response_ = std::move(response);
        response_.set("X-Content-Type-Options", "nosniff");
        response_.keep_alive(keep_alive && !closing_);
        if (response_.result() != http::status::not_modified) response_.prepare_payload();
        if (file_) response_.content_length(file_->size());
        if (parser_->get().method() == http::verb::head) response_.body().clear(), file_.reset();
        http::async_write(*stream_, response_, [self = shared_from_this()](const error_code& error, std::size_t) {
            if (!error) self->send_file(0);
        });
    }

    /// Sends what is left of the response's file, if it has one, and then goes on to the next request.
    void send_file(std::size_t sent) {
        set_deadline(http_timeout);
        if (file_ && sent < file_->size()) {
            const std::string_view piece = std::string_view(*file_).substr(sent, file_piece_bytes);
            asio::async_write(*stream_, asio::buffer(piece),
                              [self = shared_from_this(), sent](const error_code& error, std::size_t size) {
                                  if (!error) self->send_file(sent + size);
                              });
            return;
        }
        file_.reset();
        if (!response_.keep_alive()) return finish(WebStream::Linger::Yes);
        response_ = {};
        read();
    }

    void finish(WebStream::Linger linger) {
        waiting_ = false;
        set_deadline(http_close_timeout);
        stream_->finish(linger, [alive = shared_from_this()] {});
    }

    std::unique_ptr<WebStream> stream_;  ///< Null once it is a WebSocket.
    asio::steady_timer deadline_;
    const WebContext& context_;
    netcode::Address remote_;
    std::shared_ptr<AddressCount> address_count_;
    boost::beast::flat_buffer buffer_;
    std::optional<http::request_parser<http::string_body>> parser_;
    HttpResponse response_;
    std::shared_ptr<const std::string> file_;  ///< The body of `response_`, if that is a file.
    bool waiting_ = true;                      ///< It is waiting for the client's handshake or request.
    bool closing_ = false;                     ///< No further request is read.
};

}  // namespace

void serve_http(tcp::socket socket, const WebContext& context) {
    error_code error;
    const netcode::Address remote = netcode::to_address(socket.remote_endpoint(error));
    if (error || !(context.address_count->has_room(remote) || context.security.proxies.contains(remote))) return;
    std::make_shared<HttpSession>(std::move(socket), remote, context)->start();
}

}  // namespace tumble::server
