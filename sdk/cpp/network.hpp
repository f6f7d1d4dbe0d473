#pragma once

#include <memory>
#include <string_view>

#include "sdk/core/client.hpp"

namespace tumble {

/// The sockets and the clock of any number of clients, on the calling thread.
///
///     Network network;
///     auto client = network.connect("localhost:7777").value();
///     client->join();
///     while (client->state() != Client::State::Closed) network.run_for(16ms);
class Network {
public:
    Network();
    /// Clients that are still open say goodbye, without waiting for it to arrive.
    ~Network();
    Network(const Network&) = delete;
    Network& operator=(const Network&) = delete;

    /// Starts connecting to "HOST", "HOST:PORT" or "[IPv6]:PORT". It blocks only to look up a name, and tries each of
    /// its addresses in turn, IPv4 first. An empty address stands for the servers that the token names. A server that
    /// cannot be reached is reported through the client's `closed` handler.
    Result<std::shared_ptr<Client>> connect(std::string_view address, ClientOptions options = {},
                                            const LinkConditions& simulated = {});

    /// Sends, receives and calls handlers for that long. With zero it does what is ready, as a game's frame would.
    /// A call from inside a handler that run_for() is running returns at once and does nothing.
    void run_for(Duration duration);

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace tumble
