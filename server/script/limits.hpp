#pragma once

#include <chrono>
#include <cstdint>
#include <functional>

namespace tumble::server {

/// Returns the processor time that the calling thread has used.
using ThreadClock = std::function<std::chrono::nanoseconds()>;

/// What one script may use. docs/lua.md explains each limit.
struct ScriptLimits {
    std::uint32_t instructions = 1'000'000;  ///< In one call.
    double milliseconds = 50;                ///< Of processor time, in one call.
    std::uint32_t bytes = 16 << 20;          ///< Of live memory.
};

}  // namespace tumble::server
