#pragma once

#include <string>

#include "server/world/rate_limiter.hpp"

namespace tumble::server {

/// What somebody has used of the server. It outlives a connection, so connecting again refills nothing. Only the
/// network thread touches it.
struct Account {
    /// Names an identity or an address. It must not be logged, as an identity is a secret.
    std::string key;
    RateLimiter requests;
    RateLimiter step_time;  ///< In seconds.
    Time over_budget_until;
};

/// The keys of the accounts that a world counts against. Both are empty unless a player made it.
struct CreatorKeys {
    std::string account;
    std::string address;  ///< Also empty where addresses have no accounts.
};

}  // namespace tumble::server
