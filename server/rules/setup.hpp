#pragma once

#include <chrono>
#include <cstdint>
#include <functional>

#include "server/rules/rules.hpp"

namespace tumble::server {

/// The processor time that the calling thread has used.
using ThreadClock = std::function<std::chrono::nanoseconds()>;

/// What one world's script may use. docs/rules.md explains each.
struct ScriptLimits {
    std::uint32_t instructions = 1'000'000;  ///< In one call.
    double milliseconds = 50;                ///< Of processor time, likewise.
    std::uint32_t bytes = 16 << 20;
};

}  // namespace tumble::server
