#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/netcode/token.hpp"
#include "protocol/session/messages.hpp"

namespace tumble {

/// What a token says of its holder. docs/protocol.md gives its layout in the token's user data.
struct Grant {
    Role role = Role::Player;
    std::string name;
    std::vector<std::string> worlds;            ///< The worlds that the holder may join or create. Empty means any.
    std::map<std::string, std::string> claims;  ///< What the game's back end tells the rules, such as a team.

    bool operator==(const Grant&) const = default;

    [[nodiscard]] bool allows(std::string_view world) const;
};

/// Fails if the name or a claim is not printable, or if the grant does not fit in the user data.
Result<netcode::UserData> write_grant(const Grant& grant);

/// User data that is not a grant means a plain player. A newer version of a grant is refused, as it may allow less.
Result<Grant> read_grant(const netcode::UserData& data);

/// Marks a token that a server made for a player to reconnect with. The token's client id says which player.
inline constexpr netcode::UserData resume_user_data{'T', 'M', 'B', 'R', 1};

}  // namespace tumble
