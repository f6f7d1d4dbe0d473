#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "tumble/host/environment.hpp"
#include "tumble/host/settings.hpp"
#include "tumble/room/room.hpp"

namespace tumble::server {

/// A Host on real sockets, threads and time.
class Server {
public:
    using Log = std::function<void(LogLevel, std::string_view)>;

    /// From here on SIGINT and SIGTERM ask it to stop.
    Server(const HostSettings& settings, const ServerSettings& sockets, Log log);
    ~Server();
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;

    struct Ports {
        std::uint16_t game = 0;  ///< UDP and TCP.
        std::uint16_t http = 0;
    };

    /// Opens the sockets. Call it once, before run().
    Result<Ports> listen();

    Result<void> add_world(std::string name, std::unique_ptr<Room> room);

    /// Serves on the calling thread until a signal comes and the clients have been told.
    void run();

private:
    class Shell;
    std::unique_ptr<Shell> shell_;
};

/// Refuses what is not an IP address, and any but a loopback address unless the server is declared open.
Result<void> check_bind_address(const ServerSettings& settings);

}  // namespace tumble::server
