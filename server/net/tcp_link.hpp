#pragma once

#include "acceptor.hpp"
#include "tumble/host/host.hpp"
#include "tumble/net/security.hpp"

namespace tumble::server {

/// Joins an accepted socket to the host, for as long as either wants it.
void serve_tcp(tcp::socket socket, Host& host, const StreamSecurity& security);

/// Keeps the kernel's queue short, so that a slow reader is skipped instead of fed stale snapshots.
void limit_unsent_bytes(tcp::socket& socket);

}  // namespace tumble::server
