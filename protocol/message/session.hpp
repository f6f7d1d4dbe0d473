#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "protocol/message/session_messages.hpp"

namespace tumble {

inline constexpr std::uint16_t default_port = 7777;
inline constexpr std::string_view default_world = "main";

/// The smallest bandwidth budget that JoinWorld may ask for, in bytes a second.
inline constexpr std::uint32_t min_budget = 4000;

/// The reason and its detail as a phrase for people.
std::string describe(const Goodbye& goodbye);

}  // namespace tumble
