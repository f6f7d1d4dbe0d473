#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "server/net/security.hpp"
#include "server/session/server_settings.hpp"
#include "server/session/transport_listener.hpp"
#include "server/session/web.hpp"

namespace tumble::server {

/// Real sockets, threads, signals and time. The network thread runs the host and reads every socket, a pool runs the
/// jobs, and with more than one of those, sender threads encrypt and send the datagrams.
class Shell : public Environment {
public:
    struct Settings {
        ServerSettings server;
        Security security;
        std::size_t max_message_bytes = 0;
        std::uint32_t http_connections_per_address = 0;
        std::function<void(LogLevel, std::string_view)> log;
    };

    /// From here on it catches SIGINT and SIGTERM, and SIGHUP unless the program ignores or handles that.
    static std::unique_ptr<Shell> make(Settings settings);

    struct Ports {
        std::uint16_t game = 0;  ///< UDP and TCP.
        std::uint16_t http = 0;
    };

    /// Opens the sockets. Call it once, before run().
    virtual Result<Ports> listen() = 0;

    struct Handlers {
        WebRoutes routes;  ///< Tried before the viewer's files.
        std::function<void(int signal)> on_signal;
        std::function<bool()> go_on;  ///< Asked after each of the host's updates.
    };

    /// Serves on the calling thread. Once `go_on` returns false, it closes the connections that are left. By its
    /// return all the work that was started has ended.
    virtual void run(TransportListener& host, Handlers handlers) = 0;

    /// Has the network thread run that task. Any thread may call it.
    virtual void post(std::function<void()> task) = 0;

    virtual void call(LocalCall call) = 0;
};

}  // namespace tumble::server
