#pragma once

#include <algorithm>
#include <vector>

#include "server/physics/support/pool.hpp"

namespace tumble::physics {

/// Union-find over small integers.
class DisjointSets {
public:
    void clear() { parents_.clear(); }

    /// Items beyond those known so far start out alone.
    void grow_to(std::size_t count) {
        while (parents_.size() < count) parents_.push_back(static_cast<Index>(parents_.size()));
    }

    /// Makes an item a set of its own. The rest of its old set must get the same before they are used again.
    void isolate(Index item) { parents_[item] = item; }

    void join(Index a, Index b) {
        a = root(a), b = root(b);
        parents_[std::max(a, b)] = std::min(a, b);
    }

    /// The set's lowest item.
    Index root(Index item) {
        while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
        return item;
    }

private:
    std::vector<Index> parents_;
};

}  // namespace tumble::physics
