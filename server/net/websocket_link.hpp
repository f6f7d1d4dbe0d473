#pragma once

#include <boost/beast/http/message.hpp>
#include <boost/beast/http/string_body.hpp>

#include "server/net/http.hpp"
#include "server/net/web_stream.hpp"

namespace tumble::server {

using HttpRequest = boost::beast::http::request<boost::beast::http::string_body>;

/// All its X-Forwarded-For headers as one list, since a proxy may add its own instead of adding to the client's.
std::string forwarded_for(const HttpRequest& request);

/// Answers a request to upgrade, and joins the stream to the host for as long as either wants it.
void serve_websocket(std::unique_ptr<WebStream> stream, const HttpRequest& request, const WebContext& context);

}  // namespace tumble::server
