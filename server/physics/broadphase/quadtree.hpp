#pragma once

#include <array>
#include <vector>

#include "server/physics/broadphase/box_cast.hpp"
#include "server/physics/support/fixed_vector.hpp"
#include "server/physics/support/pool.hpp"

namespace tumble::physics {

/// A loose quadtree with the same interface as Bvh. A cell splits in four when it holds too many items. Each item is
/// stored in the smallest cell that contains its centre and is at least as large as the item.
class Quadtree {
public:
    /// Cells are split along X and `second_axis`.
    explicit Quadtree(int second_axis);

    void insert(Index item, const Bounds& box);
    void remove(Index item);
    void move(Index item, const Bounds& box);
    [[nodiscard]] bool empty() const { return cells_[root].total == 0; }

    template <class Visit>
    void query(const Bounds& box, Visit&& visit) const {
        walk([&](const Bounds& other) { return overlaps(box, other); }, visit);
    }

    template <class Visit>
    void cast(const BoxCast& path, Visit&& visit) const {
        walk([&](const Bounds& other) { return path.crosses(other); }, visit);
    }

private:
    static constexpr Index root = 0;
    static constexpr int max_depth = 26;

    struct Cell {
        double u = 0, v = 0;  ///< Its centre, along the two axes.
        double half_size = 0;
        Bounds content;  ///< Encloses all the items in it and below it.
        Index parent = no_index;
        std::array<Index, 4> quarters{no_index, no_index, no_index, no_index};
        Index first_item = no_index;
        Index total = 0;  ///< Items in it and below it.
        bool split = false;
    };

    struct Item {
        Bounds box;
        Index cell = no_index;
        Index previous = no_index, next = no_index;
    };

    template <class Test, class Visit>
    void walk(const Test& passes, Visit& visit) const {
        FixedVector<Index, 3 * max_depth + 8> stack;
        stack.push_back(root);
        while (!stack.empty()) {
            const Cell& cell = cells_[stack.pop_back()];
            for (Index item = cell.first_item; item != no_index; item = items_[item].next) {
                if (passes(items_[item].box)) visit(item);
            }
            for (const Index quarter : cell.quarters) {
                if (quarter != no_index && passes(cells_[quarter].content)) stack.push_back(quarter);
            }
        }
    }

    void place(Index item, Index cell);
    void split(Index cell);
    Index quarter_for(Index cell, const Bounds& box);
    void refit(Index cell);

    int second_axis_;
    Pool<Cell> cells_;
    std::vector<Item> items_;
};

}  // namespace tumble::physics
