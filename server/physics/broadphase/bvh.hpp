#pragma once

#include <array>
#include <bit>
#include <span>
#include <vector>

#include "server/physics/broadphase/box_cast.hpp"
#include "server/physics/support/pool.hpp"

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

    /// Calls `visit(item)` for each item whose box overlaps `region`, which is a Bounds or a SearchRegion.
    template <class Region = Bounds, class Visit>
    void query(const Region& region, Visit&& visit) const {
        if (empty()) return;
        // Nodes are taken oldest first, since those have had the longest to prefetch. When many are waiting the newest
        // is taken instead, which bounds the size of the queue.
        constexpr std::size_t many = 32;
        std::array<Index, std::bit_ceil(stack_size + many)> ring;
        ring[0] = root;
        for (std::size_t oldest = 0, end = 1; oldest != end;) {
            const Node& node = nodes_[ring[(end - oldest < many ? oldest++ : --end) % ring.size()]];
            for (unsigned hits = node.boxes.overlapping(region); hits != 0; hits &= hits - 1) {
                const Index child = node.children[std::countr_zero(hits)];
                if (is_item(child)) {
                    // An endless region overlaps even an empty lane.
                    if (child != no_index) visit(child & ~item_flag);
                } else {
                    prefetch(nodes_[child]);
                    ring[end++ % ring.size()] = child;
                }
            }
        }
    }

    /// Calls `visit(item)` for items on the path, roughly nearest first. It may shorten `path.end` as it goes.
    template <class Visit>
    void cast(const BoxCast& path, Visit&& visit) const {
        if (empty()) return;
        std::array<Pending, stack_size> stack;
        Pending* top = stack.data();
        for (Index next = root;;) {
            if (is_item(next)) {
                if (next != no_index) visit(next & ~item_flag);
            } else if (enter(nodes_[next], path, next, top)) {
                continue;
            }
            do {
                if (top == stack.data()) return;
            } while ((--top)->entry > path.end);
            next = top->child;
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

    struct Pending {
        Index child;
        float entry;
    };

    static bool is_item(Index child) { return (child & item_flag) != 0; }

    /// Sets `first` to the nearest child on the path, and pushes the other hit children, farthest first. False if none
    /// is hit.
    [[gnu::always_inline]] static bool enter(const Node& node, const BoxCast& path, Index& first, Pending*& top) {
        Float4 entries;
        const Mask4 hits = node.boxes.crossed_by(path, entries);
        if (lane_bits(hits) == 0) return false;

        // Sorts without branches, because the order is unpredictable. Non-negative floats sort as their bits do: a
        // nearer hit gets a higher key, a miss gets the lowest, and the last two bits hold the lane's number.
        const Mask4 keys = ((0x7F00'0000 - reinterpret_cast<Mask4>(entries)) & ~3 & hits) | Mask4{0, 1, 2, 3};
        first = node.children[reinterpret_cast<Mask4>(highest_lane(reinterpret_cast<Float4>(keys)))[0] & 3];

        // All four children are written. The nearest one and the misses land above the new top of the stack.
        const int count = -(hits[0] + hits[1] + hits[2] + hits[3]);
        const Mask4 lower_keys = -((__builtin_shufflevector(keys, keys, 1, 2, 3, 0) < keys) +
                                   (__builtin_shufflevector(keys, keys, 2, 3, 0, 1) < keys) +
                                   (__builtin_shufflevector(keys, keys, 3, 0, 1, 2) < keys));
        const Mask4 places = (lower_keys + count) & 3;
#pragma GCC unroll 4
        for (int lane = 0; lane < 4; ++lane) top[places[lane]] = {node.children[lane], entries[lane]};
        top += count - 1;
        return true;
    }

    Index& child_at(Place place) { return nodes_[place / 4].children[place % 4]; }

    void attach(Place place, Index child, const Bounds& box);
    /// Updates the ancestors of `node`, whose contents now have the bounds `box`.
    void refit(Index node, Bounds box);
    [[nodiscard]] int lane_for(const Node& node, const Bounds& box) const;
    void flatten_above(Index node);
    [[nodiscard]] std::size_t count_below(Index node) const;
    void count_change();
    void rebuild(Index node);
    void take_entries(Index node, std::vector<Entry>& entries);
    void build(Index node, std::span<Entry> entries);

    Pool<Node> nodes_;
    std::vector<Place> places_;  ///< Indexed by item.
    std::size_t count_ = 0;
    std::size_t changes_ = 0;  ///< Since the last full rebuild.
};

}  // namespace tumble::physics
