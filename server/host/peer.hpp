#pragma once

#include "tumble/host/worlds.hpp"
#include "tumble/protocol/channel/stall.hpp"

namespace tumble::server {

/// One connection from its hello to its goodbye, the same on every transport.
class Peer {
public:
    /// What all of a host's peers share.
    struct Context {
        const Limits& limits;
        Environment& environment;
        Worlds& worlds;
    };

    Peer(const Context& context, Transport transport, const netcode::Address& address, Outlet& outlet);
    ~Peer();
    Peer(const Peer&) = delete;
    Peer& operator=(const Peer&) = delete;

    void receive(Bytes bytes, Time now);
    void flush(Time now) { connection_->flush(now); }

    /// Sends what is due and checks its time limits. Returns false once the transport should be closed.
    bool update(Time now, Duration stall);

    /// The player goes at once. The connection lingers to deliver what is queued, and then the reason.
    void close(const Goodbye& goodbye);

    /// The player goes, and is told nothing.
    void end(const Goodbye& goodbye);

private:
    void take(Bytes bytes);
    void greet(const Message& message);
    void check_backlog();

    Context context_;
    Transport transport_;
    std::string label_;  ///< For the log.
    std::unique_ptr<channel::Connection> connection_;
    Player* player_ = nullptr;  ///< From the hello until it closes.
    bool closing_ = false;
    bool broken_ = false;       ///< Its input can no longer be followed.
    channel::Silence stage_;    ///< Since it connected, or began to close.
    channel::Silence unheard_;  ///< Since anything arrived.
    channel::Silence unread_;   ///< Since it last took anything that was waiting for it.
    std::uint64_t delivered_ = 0;
};

}  // namespace tumble::server
