#pragma once

#include <unordered_map>

#include "server/physics/solver/plan.hpp"

namespace tumble::physics {

/// The plans that were made lately. A plan depends only on its links' shapes, so the cache never affects a result.
class PlanCache {
public:
    struct Entry {
        std::vector<LinkShape> shapes;
        std::optional<Plan> plan;  ///< Empty if the links are too dense to factorise.
        Index number;              ///< Unique within this cache.
    };

    /// `capacity` is in numbers of four bytes, and is only kept to roughly.
    explicit PlanCache(std::size_t capacity) : capacity_(capacity) {}

    /// Makes the plan if it is new. The entry lasts until the next clear_if_full().
    const Entry& plan_for(std::span<const LinkShape> shapes);

    void clear_if_full();

private:
    std::unordered_multimap<std::uint64_t, Entry> entries_;  ///< By the hash of their shapes.
    std::size_t size_ = 0;
    std::size_t capacity_;
};

}  // namespace tumble::physics
