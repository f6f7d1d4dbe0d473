#pragma once

#include "tumble/app/server.hpp"
#include "tumble/ops/config.hpp"
#include "tumble/protocol/io/exit.hpp"

// The server for our own programs, which fill in a Config themselves.
namespace tumble::server {

inline int complain(int status, std::string_view problem) { return complain_as("tumble", status, problem); }

/// Reports a config's error as it does any other.
int serve(const Result<Config>& config);

/// Checks all that can be checked of a config without listening or writing.
Result<void> check_config(const Config& config);

}  // namespace tumble::server
