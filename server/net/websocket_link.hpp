#pragma once

#include <boost/beast/http/message.hpp>
#include <boost/beast/http/string_body.hpp>

#include "http.hpp"
#include "web_stream.hpp"

namespace tumble::server {

using HttpRequest = boost::beast::http::request<boost::beast::http::string_body>;

/// Answers a request to upgrade, and joins the stream to the host for as long as either wants it.
void serve_websocket(std::unique_ptr<WebStream> stream, const HttpRequest& request, const WebContext& context);

}  // namespace tumble::server
