#pragma once

#include "server/net/http.hpp"
#include "server/net/http_headers.hpp"
#include "server/net/web_stream.hpp"

namespace tumble::server {

/// Answers a request to upgrade, and passes messages between the stream and the listener until either closes.
void serve_websocket(std::unique_ptr<WebStream> stream, const HttpRequest& request, const WebContext& context);

}  // namespace tumble::server
