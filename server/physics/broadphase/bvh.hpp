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
        std::array<Pending, stack_size> stack;
        stack[0] = {root, 0};
        for (std::size_t size = 1; size > 0;) {
            const Pending next = stack[--size];
            if (next.entry > path.end) continue;
            if (is_item(next.child)) {
                visit(next.child & ~item_flag);
                continue;
            }
            // Which children are hit, and in what order, cannot be predicted. So all are stored, the misses above the
            // top.
            const Node& node = nodes_[next.child];
            Float4 entries;
            const Mask4 hits = node.boxes.crossed_by(path, entries);
            const Mask4 places = farthest_first(entries, hits);
#pragma GCC unroll 4
            for (int lane = 0; lane < 4; ++lane) stack[size + places[lane]] = {node.children[lane], entries[lane]};
            size -= hits[0] + hits[1] + hits[2] + hits[3];
        }
    }

private:
    static constexpr Index root = 0;
    static constexpr Index item_flag = 0x8000'0000;
    static constexpr int max_depth = 40;
    static constexpr std::size_t stack_size = 3 * max_depth + 8;

    /// A node's index times four, plus a lane.
    using Place = Index;

    struct alignas(64) Node {
        FourBoxes boxes;
        std::array<Index, 4> children{no_index, no_index, no_index, no_index};
        Place parent = no_index;
    };

    struct Entry {
        Bounds box;
        Index item;
    };

    static bool is_item(Index child) { return (child & item_flag) != 0; }

    /// Each lane's place in that order, with those that are not hit last.
    static Mask4 farthest_first(Float4 entries, Mask4 hits) {
        // Floats that are not negative sort as their bits do. The lane's number breaks ties.
        const Mask4 keys = (((reinterpret_cast<Mask4>(entries) & ~3) + 4) & hits) | Mask4{0, 1, 2, 3};
        return -((__builtin_shufflevector(keys, keys, 1, 2, 3, 0) > keys) +
                 (__builtin_shufflevector(keys, keys, 2, 3, 0, 1) > keys) +
                 (__builtin_shufflevector(keys, keys, 3, 0, 1, 2) > keys));
    }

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
