#pragma once

#include "sdk/core/bare_client.hpp"
#include "sdk/core/delay_line.hpp"
#include "server/session/host.hpp"

namespace tumble::test {

/// One socket of a client, and the simulated path from it to the server.
struct Wire final : server::Link {
    /// What a stream holds, as the kernels at both ends would, before a write is cut short.
    static constexpr std::size_t stream_capacity = 256 << 10;

    Wire(SocketId socket, Transport transport, const netcode::Address& from, const Time& clock, std::uint64_t seed)
        : id(socket), address(from), now(clock), up(transport, {}, 2 * seed), down(transport, {}, 2 * seed + 1) {}

    std::size_t write(Bytes bytes) override {
        bytes = bytes.first(std::min(bytes.size(), stream_capacity - down.size()));
        if (!bytes.empty()) down.push(bytes, now);
        return bytes.size();
    }

    [[nodiscard]] bool secure() const override { return tls; }
    void close() override { open_at_server = false; }

    SocketId id;
    netcode::Address address;  ///< Where the server can reach it, until it is severed.
    netcode::Address moved;    ///< Where its datagrams come from after that.
    const Time& now;
    DelayLine up;
    DelayLine down;
    bool tls = true;
    bool reaches_server = true;
    bool severed = false;   ///< Nothing more reaches the client or leaves a stream, and neither end is told.
    bool accepted = false;  ///< The server has been told of the stream.
    bool open_at_server = true;
    bool open_at_client = true;
};

}  // namespace tumble::test
