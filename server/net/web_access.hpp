#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "protocol/message/basics.hpp"

namespace tumble::server {

/// Keeps a stray web page from driving a server that its visitor's browser can reach.
struct WebAccess {
    std::vector<std::string> origins;  ///< Other origins whose pages may connect. "*" is any.
    std::vector<std::string> hosts;    ///< The server's own names. "*" is any.
    bool keyless = true;               ///< No token is asked for, so these checks are the only protection.

    /// Guards against DNS rebinding, where a page points its own name at this machine and so becomes same-origin. A
    /// page cannot do that with an IP address or with "localhost".
    [[nodiscard]] Result<void> check_host(std::string_view host) const;

    /// Browsers always send an origin, so a request without one is from a program.
    [[nodiscard]] Result<void> check_origin(std::string_view origin, std::string_view host, bool encrypted) const;
};

}  // namespace tumble::server
