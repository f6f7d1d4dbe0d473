#pragma once

#include <algorithm>
#include <vector>

#include "server/physics/support/pool.hpp"

namespace tumble::physics {

/// Each body lists its contacts and its joints newest first. This orders `items` so that adding them again rebuilds the
/// same lists. `older(item)` gives the next item in each of its two lists, or `no_index`.
template <class Older>
std::vector<Index> in_order_of_age(const std::vector<Index>& items, std::size_t extent, Older older) {
    std::vector<Index> order;
    std::vector<Index> waiting;
    std::vector<bool> placed(extent);
    for (const Index item : items) {
        if (!placed[item]) waiting.push_back(item);
        while (!waiting.empty()) {
            const auto before = older(waiting.back());
            const auto next = std::ranges::find_if(before, [&](Index i) { return i != no_index && !placed[i]; });
            if (next != before.end()) {
                waiting.push_back(*next);
                continue;
            }
            placed[waiting.back()] = true;
            order.push_back(waiting.back());
            waiting.pop_back();
        }
    }
    return order;
}

}  // namespace tumble::physics
