#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "server/physics/solver/problem.hpp"
#include "server/physics/support/aligned_bytes.hpp"

namespace tumble::physics {

/// Graph colouring: sorts contacts into colours in which no two share a movable body. The order within a colour cannot
/// matter, so its contacts give the same bits in any lanes and on any threads.
class Coloring {
public:
    /// Each colour is sorted into `regions` by its bodies' numbers, so that a thread keeps meeting the same bodies.
    void clear(std::size_t regions) {
        regions_ = static_cast<Index>(regions);
        added_.clear();
        taken_.clear();
        counts_.clear();
    }

    void add(Link<Manifold> link, Index kind, std::span<const Mobility> bodies) {
        if (taken_.size() < bodies.size()) reserve_with_slack(taken_, bodies.size()), taken_.resize(bodies.size());
        Taken none_a, none_b;
        Taken& a = bodies[link.a].movable != 0 ? taken_[link.a] : none_a;
        Taken& b = bodies[link.b].movable != 0 ? taken_[link.b] : none_b;
        Index color = std::countr_one(a.first_colors | b.first_colors);
        if (color < 64) {
            a.first_colors |= std::uint64_t{1} << color;
            b.first_colors |= std::uint64_t{1} << color;
        } else {
            color = std::max(a.next_color, b.next_color);
            a.next_color = b.next_color = color + 1;
        }
        const Index region = regions_ > 1 ? std::max(link.a, link.b) * regions_ / static_cast<Index>(bodies.size()) : 0;
        const Index bin = (color * regions_ + region) * kinds + kind;
        if (counts_.size() <= bin) counts_.resize(std::size_t{color + 1} * regions_ * kinds);
        ++counts_[bin];
        added_.push_back({link, bin});
    }

    /// Sorts the links into batches, and allocates the kernels' memory.
    ContactBatches make_batches(const Kernels& kernels) {
        batches_.clear();
        color_starts_.clear();
        row_count_ = 0;
        Index start = 0;
        for (Index bin = 0; bin < counts_.size(); ++bin) {
            if (bin % (regions_ * kinds) == 0) color_starts_.push_back(batches_.size());
            if (bin % kinds == 0) region_start_ = batches_.size();
            fill_batches(start, counts_[bin], bin % kinds, static_cast<Index>(kernels.lanes));
            start += std::exchange(counts_[bin], start);
        }
        color_starts_.push_back(batches_.size());
        reserve_with_slack(links_, added_.size());
        links_.resize(added_.size());
        for (const Added& added : added_) links_[counts_[added.bin]++] = added.link;
        return {links_.data(), batches_.data(), heads_.at_least(batches_.size() * kernels.contact_head_bytes),
                rows_.at_least(row_count_ * kernels.contact_row_bytes)};
    }

    [[nodiscard]] std::span<const Link<Manifold>> links() const { return links_; }
    [[nodiscard]] std::span<const Batch> batches() const { return batches_; }
    [[nodiscard]] std::size_t batch_count() const { return batches_.size(); }

    /// Calls `visit(begin, end)` with each colour's range of batches.
    template <class Visit>
    void for_each_color(Visit&& visit) const {
        for (std::size_t i = 1; i < color_starts_.size(); ++i) visit(color_starts_[i - 1], color_starts_[i]);
    }

private:
    /// One kind for each point count. A batch can also take manifolds of later kinds, which have fewer points.
    static constexpr Index kinds = Manifold::max_points;

    struct Taken {
        std::uint64_t first_colors = 0;
        Index next_color = 64;  ///< For a body with more constraints than there are bits.
    };

    struct Added {
        Link<Manifold> link;
        Index bin;
    };

    void fill_batches(Index first, Index count, Index kind, Index lanes) {
        Index done = 0;
        if (batches_.size() > region_start_) {
            done = std::min(count, lanes - batches_.back().link_count);
            batches_.back().link_count += done;
        }
        for (; done < count; done += lanes) {
            batches_.push_back({first + done, std::min(lanes, count - done), row_count_, kind});
            row_count_ += kinds - kind;
        }
    }

    std::vector<Added> added_;
    std::vector<Taken> taken_;
    std::vector<Index> counts_;  ///< By bin: a colour, a region and a kind.
    std::vector<Link<Manifold>> links_;
    std::vector<Batch> batches_;
    std::vector<std::size_t> color_starts_;
    std::size_t region_start_ = 0;  ///< The first batch of the region that is being filled.
    Index regions_ = 1, row_count_ = 0;
    AlignedBytes heads_, rows_;
};

}  // namespace tumble::physics
