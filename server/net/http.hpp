#pragma once

#include "acceptor.hpp"

namespace tumble::server {

/// Answers HTTP requests on an accepted socket until it closes or falls idle.
void serve_http(tcp::socket socket);

}  // namespace tumble::server
