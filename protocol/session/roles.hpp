#pragma once

#include <array>
#include <string_view>

#include "protocol/session/messages.hpp"

namespace tumble {

/// The roles' names in flags, scripts and logs, in the order of Role.
inline constexpr std::array<std::string_view, 3> role_names{"spectator", "player", "admin"};

/// Gives "unknown" for a role from a later version of the protocol.
constexpr std::string_view role_name(Role role) {
    const auto index = static_cast<std::size_t>(role);
    return index < role_names.size() ? role_names[index] : "unknown";
}

}  // namespace tumble
