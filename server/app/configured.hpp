#pragma once

#include "tumble/app/server.hpp"
#include "tumble/ops/config.hpp"

// The server for our own programs, which fill in a Config themselves.
namespace tumble::server {

inline constexpr int exit_done = 0;
inline constexpr int exit_failed = 1;     ///< While running.
inline constexpr int exit_bad_input = 2;  ///< Arguments or files.

/// Reports a config's error as it does any other.
int serve(const Result<Config>& config);

/// Checks all that can be checked of a config without listening or writing.
Result<void> check_config(const Config& config);

}  // namespace tumble::server
