#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "tumble/host/environment.hpp"
#include "tumble/host/settings.hpp"
#include "tumble/net/security.hpp"
#include "tumble/room/room.hpp"

namespace tumble::server {

/// A Host on real sockets, threads and time.
class Server {
public:
    using Log = std::function<void(LogLevel, std::string_view)>;

    /// From here on SIGINT and SIGTERM ask it to stop.
    Server(const HostSettings& settings, const ServerSettings& sockets, const Security& security, Log log);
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

    /// Makes an admin of a client that shows it. Empty if the server has a key.
    [[nodiscard]] std::string admin_secret() const;

    /// Serves on the calling thread until a signal comes and the clients have been told.
    void run();

private:
    class Shell;
    std::unique_ptr<Shell> shell_;
};

}  // namespace tumble::server
