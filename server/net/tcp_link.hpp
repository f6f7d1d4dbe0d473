#pragma once

#include "server/net/acceptor.hpp"
#include "server/net/security.hpp"
#include "server/session/transport_listener.hpp"

namespace tumble::server {

/// Joins an accepted socket to the host, for as long as either wants it.
void serve_tcp(tcp::socket socket, TransportListener& host, const StreamSecurity& security);

/// Keeps the kernel's queue short, so that a slow reader is skipped instead of fed stale snapshots.
void limit_unsent_bytes(tcp::socket& socket);

/// The kernel's smoothed figure. Behind a proxy it is that to the proxy.
std::optional<Duration> round_trip_of(tcp::socket& socket);

}  // namespace tumble::server
