#include "http.hpp"

#include <memory>
#include <optional>

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>

namespace tumble::server {
namespace {

namespace http = boost::beast::http;
using HttpRequest = http::request<http::string_body>;
using HttpResponse = http::response<http::string_body>;

constexpr std::uint32_t max_http_header_bytes = 16 << 10;
constexpr std::uint64_t max_http_body_bytes = 16 << 10;

/// For one request and its response.
constexpr std::chrono::seconds http_timeout(10);

HttpResponse text_response(http::status status, std::string text) {
    HttpResponse response(status, 11, std::move(text));
    response.set(http::field::content_type, "text/plain; charset=utf-8");
    response.prepare_payload();
    return response;
}

HttpResponse route(const HttpRequest& request) {
    const auto path = request.target().substr(0, request.target().find('?'));
    if (path != "/healthz") return text_response(http::status::not_found, "not found\n");
    if (request.method() == http::verb::get || request.method() == http::verb::head) {
        return text_response(http::status::ok, "ok\n");
    }
    HttpResponse refusal = text_response(http::status::method_not_allowed, "use GET\n");
    refusal.set(http::field::allow, "GET, HEAD");
    return refusal;
}

class HttpSession : public std::enable_shared_from_this<HttpSession> {
public:
    explicit HttpSession(tcp::socket socket) : socket_(std::move(socket)), deadline_(socket_.get_executor()) {}

    void read() {
        deadline_.expires_after(http_timeout);
        deadline_.async_wait([session = weak_from_this()](error_code error) {
            if (const auto self = session.lock(); self && !error) error = self->socket_.close(error);
        });
        parser_.emplace();
        parser_->header_limit(max_http_header_bytes);
        parser_->body_limit(max_http_body_bytes);
        http::async_read(socket_, buffer_, *parser_, [self = shared_from_this()](const error_code& error, std::size_t) {
            if (error != http::error::end_of_stream) self->respond(error);
        });
    }

private:
    void respond(const error_code& problem) {
        const HttpRequest& request = parser_->get();
        response_ = problem ? text_response(http::status::bad_request, problem.message() + '\n') : route(request);
        response_.keep_alive(!problem && request.keep_alive());
        if (request.method() == http::verb::head) response_.body().clear();
        http::async_write(socket_, response_, [self = shared_from_this()](const error_code& error, std::size_t) {
            if (!error && self->response_.keep_alive()) self->read();
        });
    }

    tcp::socket socket_;
    asio::steady_timer deadline_;
    boost::beast::flat_buffer buffer_;
    std::optional<http::request_parser<http::string_body>> parser_;
    HttpResponse response_;
};

}  // namespace

void serve_http(tcp::socket socket) { std::make_shared<HttpSession>(std::move(socket))->read(); }

}  // namespace tumble::server
