#pragma once

#include "tumble/host/proxies.hpp"
#include "tumble/host/server_settings.hpp"
#include "tumble/protocol/io/tls.hpp"
#include "tumble/protocol/netcode/token.hpp"

namespace tumble::server {

/// How streams are kept secret: by our own TLS, or by a proxy's.
struct StreamSecurity {
    TlsContext tls;  ///< Null without a certificate.
    Proxies proxies;
};

/// What a server's settings name, read from its files and checked.
struct Security {
    std::vector<netcode::Key> keys;
    std::vector<netcode::Address> public_addresses;  ///< Port 0 stands for the one that the server gets.
    StreamSecurity streams;
};

/// Also refuses any but a loopback address, unless the server has a key or is declared open.
Result<Security> load_security(const ServerSettings& settings);

}  // namespace tumble::server
