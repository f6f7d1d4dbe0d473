#pragma once

#include "sdk/io/exit.hpp"
#include "server/app/server.hpp"
#include "server/ops/config.hpp"

// The server for our own programs, which fill in a Config themselves.
namespace tumble::server {

inline int complain(int status, std::string_view problem) { return complain_as("tumble", status, problem); }

/// Like serve(Options). If `config` is an error, it prints that and returns the status for bad input.
int serve(const Result<Config>& config);

/// Checks all that can be checked of a config without listening or writing.
Result<void> check_config(const Config& config);

}  // namespace tumble::server
