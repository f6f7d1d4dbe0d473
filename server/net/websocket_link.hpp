#pragma once

#include <boost/beast/http/message.hpp>
#include <boost/beast/http/string_body.hpp>

#include "server/net/http.hpp"
#include "server/net/web_stream.hpp"

namespace tumble::server {

using HttpRequest = boost::beast::http::request<boost::beast::http::string_body>;

/// Joins all of a request's X-Forwarded-For headers, since a proxy may add a header instead of extending the client's.
std::string forwarded_for(const HttpRequest& request);

/// Answers a request to upgrade, and passes messages between the stream and the listener until either closes.
void serve_websocket(std::unique_ptr<WebStream> stream, const HttpRequest& request, const WebContext& context);

}  // namespace tumble::server
