#pragma once

#include <memory>

#include "protocol/session/codec.hpp"
#include "server/replication/world_replicator.hpp"
#include "server/world/account.hpp"
#include "server/world/delay_meter.hpp"

namespace tumble::server {

class World;

/// What a world knows of a player. Only the network thread touches it.
struct WorldClient : Recipient {
    World* world = nullptr;
    RequestId join = 0;     ///< The JoinWorld that led to `world`.
    bool joining = false;   ///< That JoinWorld has not been answered yet.
    bool may_own = false;   ///< The player has given a command in this world, or the world has rules.
    bool observes = false;  ///< It is an admin that joined without becoming a player.
    DelayMeter delay;
    std::shared_ptr<Account> account;          ///< Its identity's. Null for an admin, who has no quotas.
    std::shared_ptr<Account> address_account;  ///< Only on an open server, where identities cost nothing.

    /// Until then, it is over its budget of step time.
    [[nodiscard]] Time over_budget_until() const {
        return std::max(account ? account->over_budget_until : Time{},
                        address_account ? address_account->over_budget_until : Time{});
    }

    void answer(RequestId request, Payload payload) const { connection.send(encode({request, std::move(payload)})); }
};

}  // namespace tumble::server
