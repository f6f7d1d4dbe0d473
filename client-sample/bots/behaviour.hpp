#pragma once

#include <optional>
#include <random>

#include "options.hpp"
#include "tumble/protocol/client/client.hpp"

namespace tumble::bots {

using Random = std::minstd_rand;

inline double between(Random& random, double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
}

/// What a bot does next, given what it sees.
std::optional<Command> next_command(Behaviour behaviour, const Client& client, Random& random);

}  // namespace tumble::bots
