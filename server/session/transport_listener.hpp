#pragma once

#include <string>

#include "server/world/environment.hpp"

namespace tumble::server {

/// All that the sockets know of a Host.
class TransportListener {
public:
    virtual ~TransportListener() = default;

    virtual void receive_datagram(const netcode::Address& from, Bytes datagram) = 0;

    /// The stream must live until it is reported closed, or the host closes it, which any call about a stream may do to
    /// another one.
    virtual void stream_opened(Link& stream, const netcode::Address& from) = 0;
    virtual void stream_received(Link& stream, Bytes bytes) = 0;
    /// It can take more, after a write that it cut short.
    virtual void stream_writable(Link& stream) = 0;
    virtual void stream_closed(Link& stream, const std::string& why) = 0;
    /// Tells the client why it cannot come in, and closes.
    virtual void refuse_stream(Link& stream, const std::string& why) = 0;

    /// Call it at next_deadline(), which can come closer only when some work is done.
    virtual void update() = 0;
    [[nodiscard]] virtual Time next_deadline() const = 0;
};

}  // namespace tumble::server
