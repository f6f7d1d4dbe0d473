#pragma once

#include "acceptor.hpp"
#include "tumble/host/address_count.hpp"
#include "tumble/host/switchboard.hpp"
#include "tumble/host/web.hpp"
#include "tumble/net/security.hpp"
#include "web_access.hpp"

namespace tumble::server {

/// What the connections to the HTTP port share.
struct WebContext {
    Switchboard& host;
    WebRoutes routes;
    WebAccess access;
    const StreamSecurity& security;
    std::size_t max_message_bytes = 0;
    /// Of the connections that the host does not know of yet. They may outlive this context, when the server stops.
    std::shared_ptr<AddressCount> visitors;
};

/// Answers HTTP requests on an accepted socket until it closes, falls idle or becomes a WebSocket.
void serve_http(tcp::socket socket, const WebContext& context);

}  // namespace tumble::server
