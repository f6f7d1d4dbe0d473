#pragma once

#include <algorithm>
#include <vector>

#include "tumble/physics/support/pool.hpp"

namespace tumble::physics {

/// Sets of awake bodies that constraints tie together, found anew in each step. A body is its place in the awake list.
class Islands {
public:
    void clear() { parents_.clear(); }

    /// Bodies beyond those known so far start out alone.
    void grow_to(std::size_t count) {
        while (parents_.size() < count) parents_.push_back(static_cast<Index>(parents_.size()));
    }

    void join(Index a, Index b) {
        a = root(a), b = root(b);
        parents_[std::max(a, b)] = std::min(a, b);
    }

    /// The island's first body.
    Index root(Index body) {
        while (parents_[body] != body) body = parents_[body] = parents_[parents_[body]];
        return body;
    }

private:
    std::vector<Index> parents_;
};

}  // namespace tumble::physics
