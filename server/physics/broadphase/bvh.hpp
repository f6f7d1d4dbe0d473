#pragma once

#include <array>
#include <bit>
#include <span>
#include <vector>

#include "tumble/physics/broadphase/box_cast.hpp"
#include "tumble/physics/support/fixed_vector.hpp"
#include "tumble/physics/support/pool.hpp"

namespace tumble::physics {

/// A bounding volume hierarchy whose nodes test four boxes at once. Items are small integers.
class Bvh {
public:
    Bvh() = default;
    /// Item i has `boxes[i]`.
    explicit Bvh(std::span<const Bounds> boxes);

    void insert(Index item, const Bounds& box);
    void remove(Index item);
    void move(Index item, const Bounds& box);
    [[nodiscard]] bool empty() const { return count_ == 0; }

    /// Calls `visit(item)` for each item whose box overlaps `box`.
    template <class Visit>
    void query(const Bounds& box, Visit&& visit) const {
        if (empty()) return;
        FixedVector<Index, stack_size> stack;
        stack.push_back(root);
        while (!stack.empty()) {
            const Node& node = nodes_[stack.pop_back()];
            for (unsigned hits = node.boxes.overlapping(box); hits != 0; hits &= hits - 1) {
                const Index child = node.children[std::countr_zero(hits)];
                if (is_item(child)) {
                    visit(child & ~item_flag);
                } else {
                    prefetch(nodes_[child]);
                    stack.push_back(child);
                }
            }
        }
    }

    /// Calls `visit(item)` for items on the path, roughly nearest first. It may shorten `path.end` as it goes.
    template <class Visit>
    void cast(const BoxCast& path, Visit&& visit) const {
        if (empty()) return;
        struct Pending {
            Index child;
            float entry;
        };
        FixedVector<Pending, stack_size> stack;
        stack.push_back({root, 0});
        while (!stack.empty()) {
            const Pending next = stack.pop_back();
            if (next.entry > path.end) continue;
            if (is_item(next.child)) {
                visit(next.child & ~item_flag);
                continue;
            }
            const Node& node = nodes_[next.child];
            const std::size_t first = stack.size();
            Float4 entries;
            for (unsigned hits = node.boxes.crossed_by(path, entries); hits != 0; hits &= hits - 1) {
                const int lane = std::countr_zero(hits);
                stack.push_back({node.children[lane], entries[lane]});
                for (std::size_t i = stack.size() - 1; i > first && stack[i].entry > stack[i - 1].entry; --i) {
                    std::swap(stack[i], stack[i - 1]);
                }
            }
        }
    }

private:
    static constexpr Index root = 0;
    static constexpr Index item_flag = 0x8000'0000;
    static constexpr int max_depth = 40;
    static constexpr std::size_t stack_size = 3 * max_depth + 8;

    /// A node's index times four, plus a lane.
    using Place = Index;

    struct Node {
        FourBoxes boxes;
        std::array<Index, 4> children{no_index, no_index, no_index, no_index};
        Place parent = no_index;
    };

    struct Entry {
        Bounds box;
        Index item;
    };

    static bool is_item(Index child) { return (child & item_flag) != 0; }
    Index& child_at(Place place) { return nodes_[place / 4].children[place % 4]; }

    void attach(Place place, Index child, const Bounds& box);
    void refit(Index node);
    [[nodiscard]] int lane_for(const Node& node, const Bounds& box) const;
    void flatten_above(Index node);
    [[nodiscard]] std::size_t count_below(Index node) const;
    void count_change();
    void rebuild(Index node);
    void take_entries(Index node, std::vector<Entry>& entries);
    void build(Index node, std::span<Entry> entries);

    Pool<Node> nodes_;
    std::vector<Place> places_;  ///< By item.
    std::size_t count_ = 0;
    std::size_t changes_ = 0;  ///< Since the last full rebuild.
};

}  // namespace tumble::physics
