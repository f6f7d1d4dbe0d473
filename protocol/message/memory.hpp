#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>

#include "protocol/message/command_messages.hpp"

namespace tumble {

// With these limits a memory fits in a datagram, beside its body's state.
inline constexpr std::size_t max_memory_keys = 32;
inline constexpr std::size_t max_memory_key_bytes = 256;  ///< Of all the keys together.

struct MemoryValue {
    double value = 0;  ///< Finite. A boolean is 0 or 1, and an integer is below 2^53 in size.
    MemoryKind kind = MemoryKind::Number;
    bool operator==(const MemoryValue&) const = default;
};

/// What a driven body's control function keeps from one tick to the next. Lua's integer keys are here in decimal.
using Memory = std::map<std::string, MemoryValue, std::less<>>;

}  // namespace tumble
