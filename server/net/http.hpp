#pragma once

#include "server/net/acceptor.hpp"
#include "server/net/connections.hpp"
#include "server/net/security.hpp"
#include "server/net/web_access.hpp"
#include "server/session/address_count.hpp"
#include "server/session/transport_listener.hpp"
#include "server/session/web.hpp"

namespace tumble::server {

/// What the connections to the HTTP port share.
struct WebContext {
    TransportListener& host;
    WebRoutes routes;
    WebAccess access;
    const StreamSecurity& security;
    std::size_t max_message_bytes = 0;
    /// Counts each address's HTTP connections, until they become WebSockets and the host counts them. They may outlive
    /// this context, when the server stops.
    std::shared_ptr<AddressCount> address_count;
    std::shared_ptr<StreamConnections> connections;
};

/// Answers HTTP requests on an accepted socket until it closes, falls idle or becomes a WebSocket.
void serve_http(tcp::socket socket, const WebContext& context);

}  // namespace tumble::server
