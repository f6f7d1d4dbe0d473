#pragma once

#include "server/net/acceptor.hpp"
#include "server/session/web.hpp"

namespace tumble::server {

/// Makes the request to 127.0.0.1, on a connection of its own.
void start_local_call(asio::io_context& io, LocalCall call);

}  // namespace tumble::server
