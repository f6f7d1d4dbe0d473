#include "server/physics/solver/plan_cache.hpp"

#include <cstring>

#include <xxhash.h>

namespace tumble::physics {

const PlanCache::Entry& PlanCache::plan_for(std::span<const LinkShape> shapes) {
    static_assert(std::has_unique_object_representations_v<LinkShape>);
    const std::uint64_t hash = XXH3_64bits(shapes.data(), shapes.size_bytes());
    for (auto [found, end] = entries_.equal_range(hash); found != end; ++found) {
        const std::vector<LinkShape>& known = found->second.shapes;
        if (known.size() == shapes.size() && std::memcmp(known.data(), shapes.data(), shapes.size_bytes()) == 0)
            return found->second;
    }
    Entry entry{{shapes.begin(), shapes.end()}, make_plan(shapes), static_cast<Index>(entries_.size())};
    size_ += 64 * shapes.size() + (entry.plan ? entry.plan->updates.size() : 0);
    return entries_.emplace(hash, std::move(entry))->second;
}

void PlanCache::clear_if_full() {
    if (size_ <= capacity_) return;
    entries_.clear();
    size_ = 0;
}

}  // namespace tumble::physics
