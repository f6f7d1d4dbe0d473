#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "server/rules/rules.hpp"

namespace tumble::server {

struct Options {
    std::filesystem::path config;  ///< A TOML file, or none. The TUMBLE_ variables override it.
    /// Overrides the file and the variables, as flags do: {"limits.clients", "64"}. docs/server.md lists the keys.
    std::map<std::string, std::string> keys;
    RulesFactory rules;      ///< Makes each world's rules in C++. May be empty.
    ControlFactory control;  ///< Makes each world's control function in C++. May be empty.
};

/// All that `tumble serve` does, for a game's main(): it prints the ready line, serves until it is stopped, and returns
/// the exit status. An error is one line on standard error.
int serve(const Options& options);

/// The same server in steps, for a program that does other things too. It catches SIGINT and SIGTERM while it exists,
/// and SIGHUP unless the program ignores or handles that.
class Server {
public:
    /// Reads the config, and the files that it names.
    static Result<std::unique_ptr<Server>> create(const Options& options);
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
