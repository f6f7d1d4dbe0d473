#pragma once

#include <variant>

#include "server/physics/broadphase/bvh.hpp"
#include "server/physics/broadphase/quadtree.hpp"

namespace tumble::physics {

/// A BVH or a quadtree. Both visit exactly the same items, but in different orders, so callers must not depend on the
/// order.
class SpatialIndex {
public:
    SpatialIndex() = default;
    explicit SpatialIndex(Quadtree tree) : tree_(std::move(tree)) {}

    void insert(Index item, const Bounds& box) {
        std::visit([&](auto& tree) { tree.insert(item, box); }, tree_);
    }
    void remove(Index item) {
        std::visit([&](auto& tree) { tree.remove(item); }, tree_);
    }
    void move(Index item, const Bounds& box) {
        std::visit([&](auto& tree) { tree.move(item, box); }, tree_);
    }
    [[nodiscard]] bool empty() const {
        return std::visit([](const auto& tree) { return tree.empty(); }, tree_);
    }

    template <class Visit>
    void query(const Bounds& box, Visit&& visit) const {
        std::visit([&](const auto& tree) { tree.query(box, visit); }, tree_);
    }

    template <class Visit>
    void cast(const BoxCast& path, Visit&& visit) const {
        std::visit([&](const auto& tree) { tree.cast(path, visit); }, tree_);
    }

private:
    std::variant<Bvh, Quadtree> tree_;
};

}  // namespace tumble::physics
