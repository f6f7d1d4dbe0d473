#pragma once

#include <algorithm>
#include <vector>

#include "server/physics/support/pool.hpp"

namespace tumble::physics {

/// Union-find over small integers.
class DisjointSets {
public:
    void clear() { parents_.clear(); }

    /// Each new item starts in a set of its own.
    void grow_to(std::size_t count) {
        while (parents_.size() < count) parents_.push_back(static_cast<Index>(parents_.size()));
    }

    /// Puts an item in a set of its own. The other items of its old set must be isolated too before they are used
    /// again.
    void isolate(Index item) { parents_[item] = item; }

    void join(Index a, Index b) {
        a = root(a), b = root(b);
        parents_[std::max(a, b)] = std::min(a, b);
    }

    /// The lowest item in the set that contains `item`.
    Index root(Index item) {
        while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
        return item;
    }

private:
    std::vector<Index> parents_;
};

}  // namespace tumble::physics
