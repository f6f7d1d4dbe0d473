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

/// A random one of the dynamic bodies whose BodyInfo is `suitable`, or null.
template <class Suitable>
const ReplicaBody* any_body(const Replica& replica, Random& random, Suitable suitable) {
    thread_local std::vector<const ReplicaBody*> found;
    found.clear();
    replica.for_each([&](const ReplicaBody& body) {
        if (body.info.motion == Motion::Dynamic && suitable(body.info)) found.push_back(&body);
    });
    return found.empty() ? nullptr : found[random() % found.size()];
}

/// What a bot does next, given what it sees.
std::optional<Command> next_command(Behaviour behaviour, const Client& client, Random& random);

}  // namespace tumble::bots
