#pragma once

#include <string>

#include "server/world/environment.hpp"

namespace tumble::server {

/// What the sockets call when something happens. A Host implements it.
class TransportListener {
public:
    virtual ~TransportListener() = default;

    /// They take effect in order, but many are first decrypted side by side on `workers`.
    virtual void receive_datagrams(std::span<const netcode::Datagram> datagrams, physics::Workers& workers) = 0;

    /// The stream must live until it is reported closed or the host closes it. A call about one stream may close
    /// another.
    virtual void stream_opened(Link& stream, const netcode::Address& from) = 0;
    virtual void stream_received(Link& stream, Bytes bytes) = 0;
    /// The stream can take more bytes, after a write that it cut short.
    virtual void stream_writable(Link& stream) = 0;
    virtual void stream_closed(Link& stream, const std::string& why) = 0;
    /// Tells the client why it cannot come in, and closes.
    virtual void refuse_stream(Link& stream, const std::string& why) = 0;

    /// Whether it is closing its streams because the server is going away.
    [[nodiscard]] virtual bool stopping() const = 0;

    /// Call it at next_deadline(), which can come closer only when a job ends.
    virtual void update() = 0;
    [[nodiscard]] virtual Time next_deadline() const = 0;
};

}  // namespace tumble::server
