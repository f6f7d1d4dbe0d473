#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "tumble/ops/config.hpp"

namespace tumble::server {

inline constexpr int exit_done = 0;
inline constexpr int exit_failed = 1;     ///< While running.
inline constexpr int exit_bad_input = 2;  ///< Arguments or files.

/// All that `tumble serve` does with its config, for a game's main(): it prints the ready line, serves until it is
/// stopped, and returns the exit status. An error, that of a config too, is one line on standard error.
int serve(const Result<Config>& config);

/// Checks all that can be checked of a config without listening or writing.
Result<void> check_config(const Config& config);

/// The same server in steps, for a program that does other things too. It catches SIGINT and SIGTERM while it exists.
class Server {
public:
    /// Reads the files that the config names.
    static Result<std::unique_ptr<Server>> create(Config config);
    virtual ~Server() = default;

    struct Listening {
        std::uint16_t port = 0;  ///< UDP and TCP.
        std::uint16_t http_port = 0;
        std::string admin_secret;  ///< Makes an admin of a client that shows it. Empty if the server has a key.
    };

    /// Opens the sockets and the worlds. Call it once, before run().
    virtual Result<Listening> start() = 0;

    /// Serves on the calling thread until it is stopped, the worlds are saved and the clients have been told.
    virtual Result<void> run() = 0;

    /// Stops it as SIGTERM does. Clients are told `why`. Any thread may call it.
    virtual void stop(std::string why) = 0;
};

}  // namespace tumble::server
