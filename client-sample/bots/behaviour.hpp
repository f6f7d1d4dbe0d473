#pragma once

#include <optional>
#include <random>

#include "client-sample/bots/options.hpp"
#include "sdk/core/client.hpp"

namespace tumble::bots {

using Random = std::minstd_rand;

inline double between(Random& random, double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
}

/// The dynamic bodies in a bot's view that it may push.
struct PushableBodies {
    std::vector<BodyId> shared;
    std::vector<BodyId> own;

    void add(const BodyInfo& body, PlayerId player);
    /// Call it after an edit, which may have changed the body's owner or its motion.
    void update(const BodyInfo& body, PlayerId player);
    void remove(const BodyInfo& body);
};

/// Picks one of the bodies at random. `ids` must not be empty.
inline const ReplicaBody& any_of(const std::vector<BodyId>& ids, const Replica& replica, Random& random) {
    return *replica.find(ids[random() % ids.size()]);
}

/// What a bot does next, given what it sees. Unless it `decodes` snapshots, the states in its replica are stale.
std::optional<Command> next_command(Behaviour behaviour, const Replica& replica, const PushableBodies& pushable,
                                    bool decodes, Random& random);

}  // namespace tumble::bots
