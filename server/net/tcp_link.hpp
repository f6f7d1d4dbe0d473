#pragma once

#include "server/net/acceptor.hpp"
#include "server/net/connections.hpp"
#include "server/net/security.hpp"
#include "server/session/transport_listener.hpp"

namespace tumble::server {

/// Passes bytes between an accepted socket and the listener, until either closes the connection.
void serve_tcp(tcp::socket socket, TransportListener& listener, const StreamSecurity& security,
               std::shared_ptr<StreamConnections> connections);

/// Keeps the kernel's queue short, so that a slow reader is skipped instead of fed stale snapshots.
void limit_unsent_bytes(tcp::socket& socket);

/// The kernel's smoothed round-trip time. Behind a proxy, it covers only the hop to the proxy.
std::optional<Duration> round_trip_of(tcp::socket& socket);

}  // namespace tumble::server
