#pragma once

#include "acceptor.hpp"
#include "tumble/host/host.hpp"
#include "tumble/net/security.hpp"

namespace tumble::server {

/// Joins an accepted socket to the host, for as long as either wants it.
void serve_tcp(tcp::socket socket, Host& host, const StreamSecurity& security);

}  // namespace tumble::server
