#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/message/session.hpp"

namespace tumble {

/// The flags of `tumble token`, which docs/security.md explains.
struct TokenOptions {
    std::vector<std::string> servers{"127.0.0.1"};  ///< Each is "HOST", "HOST:PORT" or "[IPv6]:PORT".
    Role role = Role::Player;
    std::string name;
    std::vector<std::string> worlds;         ///< Empty means any world.
    std::optional<std::uint64_t> client_id;  ///< By default it is random.
    std::chrono::seconds lifetime{60};
    std::chrono::seconds timeout{10};
    std::map<std::string, std::string> claims;  ///< For the rules, such as a team.
};

/// Makes a connect token in base64, which is good for one connection. It is for a game's back end. `key` is the text of
/// a key file, whose first key is used. The call blocks while it looks up a host name.
Result<std::string> make_token(std::string_view key, const TokenOptions& options);

}  // namespace tumble
