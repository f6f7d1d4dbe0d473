#pragma once

#include "server/ops/settings.hpp"
#include "server/session/proxies.hpp"
#include "server/session/web.hpp"

namespace tumble::server {

/// Decides who may read the metrics and use the API, which share a port with the players.
class OperatorAccess {
public:
    /// Reads the token's file. No error shows the token.
    static Result<OperatorAccess> load(const AccessSettings& settings);

    [[nodiscard]] bool has_token() const { return !token_.empty(); }
    [[nodiscard]] bool is_private(const WebRequest& request) const {
        return request.client != unknown_client && networks_.contains(request.client);
    }

    /// Whether a token in the request is safe from eavesdroppers: it came over TLS or from a private network.
    [[nodiscard]] bool is_confidential(const WebRequest& request) const {
        return request.secure || is_private(request);
    }
    [[nodiscard]] bool shows_token(const WebRequest& request) const;

private:
    std::string token_;
    Proxies networks_;
};

}  // namespace tumble::server
