#pragma once

#include <functional>
#include <list>

#include "protocol/admission/grant.hpp"
#include "protocol/message/text.hpp"
#include "server/world/archive.hpp"
#include "server/world/world_client.hpp"

namespace tumble::server {

/// A client that has been admitted. It deals in messages, and knows nothing of the transport beneath them.
struct Player : WorldClient {
    Grant grant;
    ReturningPlayer record;    ///< What a restarted server knows its client by.
    netcode::Address address;  ///< Where its client is now. Behind a declared proxy, the forwarded address.
    std::function<void(const Goodbye&)> close;  ///< Closes its connection for good, which destroys the player.

    /// The world that rules last moved it to, which it may join whatever its grant says, and its team there.
    struct Invitation {
        std::string world;
        std::string team;
    };

    Invitation invitation;
    std::string held_in;     ///< The world that it was in when its client started anew, until it joins one.
    std::string account_id;  ///< The client id in its token, in decimal. Empty on an open server.

    std::uint32_t pending_commands = 0;  ///< Queued in a world, and not yet answered.

    /// It is waiting for a worker thread, to build a world or send one. Its later requests wait in `deferred`.
    bool suspended = false;
    std::list<Message> deferred;

    /// Adds to the cost of its last request.
    void overdraw(double cost) const {
        if (account) account->requests.overdraw(cost);
    }

    /// Destroys the player.
    void kick(std::string reason) const {
        // The function that is called must outlive this object.
        const auto close_connection = close;
        close_connection({CloseReason::Kicked, std::move(reason)});
    }

    /// For the log.
    [[nodiscard]] std::string label() const { return "player " + id_text(id) + ' ' + quote(grant.name); }
};

}  // namespace tumble::server
