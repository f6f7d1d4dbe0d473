#pragma once

#include <functional>
#include <optional>

#include "protocol/admission/grant.hpp"
#include "protocol/message/text.hpp"
#include "protocol/session/codec.hpp"
#include "server/replication/client_replicator.hpp"
#include "server/session/delay_meter.hpp"
#include "server/session/rate_limiter.hpp"

namespace tumble::server {

class HostedWorld;

/// Someone who was welcomed. It knows of messages, and nothing of the transport beneath them.
struct Player {
    Player(PlayerId number, channel::Connection& link) : id(number), connection(link) {}

    PlayerId id;
    channel::Connection& connection;
    Grant grant;
    std::string identity;      ///< What a restarted server knows its client by.
    netcode::Address address;  ///< Where its client is now. Behind a declared proxy, the forwarded address.
    std::function<void(const Goodbye&)> close;  ///< Closes its connection for good, which dismisses it.

    HostedWorld* world = nullptr;
    std::optional<ClientReplicator> feed;  ///< Present with `world`.

    std::uint32_t pending_commands = 0;
    bool may_own = false;  ///< It has given a command in this world, or the world has rules.
    RateLimiter allowance;
    DelayMeter delay;
    std::uint64_t events_sent = 0;
    std::size_t join_bytes = 0;  ///< The size of its world on joining, which may be queued on top of the usual limit.

    /// For the log.
    [[nodiscard]] std::string label() const { return "player " + id_text(id) + ' ' + quote(grant.name); }

    /// Behind every event so far.
    void answer(RequestId request, Payload payload) {
        if (feed) feed->send_events();
        connection.send(encode({request, std::move(payload)}));
    }
};

}  // namespace tumble::server
