#pragma once

#include <array>
#include <string_view>

#include "protocol/session/messages.hpp"

namespace tumble {

/// As flags, scripts and people have them, in the order of Role.
inline constexpr std::array<std::string_view, 3> role_names{"spectator", "player", "admin"};

/// A later version may have more roles.
constexpr std::string_view role_name(Role role) {
    const auto index = static_cast<std::size_t>(role);
    return index < role_names.size() ? role_names[index] : "unknown";
}

}  // namespace tumble
