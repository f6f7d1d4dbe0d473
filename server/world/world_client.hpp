#pragma once

#include <optional>

#include "protocol/session/codec.hpp"
#include "server/replication/world_replicator.hpp"
#include "server/world/delay_meter.hpp"

namespace tumble::server {

class World;

/// What a world knows of a player. Only the network thread touches it.
struct WorldClient : Recipient {
    World* world = nullptr;
    RequestId join = 0;    ///< The JoinWorld that led to `world`.
    bool joining = false;  ///< That JoinWorld has not been answered yet.
    bool may_own = false;  ///< The player has given a command in this world, or the world has rules.
    DelayMeter delay;

    void answer(RequestId request, Payload payload) const { connection.send(encode({request, std::move(payload)})); }
};

}  // namespace tumble::server
