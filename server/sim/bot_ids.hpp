#pragma once

#include "protocol/message/basics.hpp"

namespace tumble::server {

/// Each world numbers its bots upward from this. No client's id comes near it, and a double still holds them exactly.
inline constexpr std::uint64_t bot_id_base = 9'000'000'000'000'000;

constexpr bool is_bot(PlayerId player) { return static_cast<std::uint64_t>(player) > bot_id_base; }

}  // namespace tumble::server
