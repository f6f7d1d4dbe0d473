#pragma once

#include <deque>
#include <map>

#include "server/rules/held_input.hpp"

namespace tumble::server {

/// How many bots a world may have, and how many it may add in one tick.
inline constexpr std::size_t max_bots = 256;

/// What a world knows of its bots, besides who they are.
struct Bots {
    /// A join or a leave that the rules have yet to hear of.
    struct Change {
        PlayerId bot = PlayerId::Server;
        bool joins = false;
    };

    std::map<PlayerId, HeldInput> inputs;  ///< One for each bot.
    std::deque<Change> changes;
    std::uint64_t added = 0;  ///< In the world's whole life, so that no id is used twice.
    std::size_t added_in_tick = 0;
};

}  // namespace tumble::server
