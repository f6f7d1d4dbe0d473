#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "tumble/physics/solver/problem.hpp"

namespace tumble::physics {

/// Sorts constraints into colours in which no two share a movable body. Within a colour their order cannot matter, so
/// they can run in any lanes on any threads and give the same bits.
template <class Constraint>
class Coloring {
public:
    static constexpr Index max_rows = 4;

    void clear() {
        added_.clear();
        taken_.clear();
        counts_.clear();
    }

    /// `rows` is from 1 to `max_rows`. Links of one size are batched together.
    void add(Link<Constraint> link, Index rows, std::span<const Mobility> bodies) {
        if (taken_.size() < bodies.size()) taken_.resize(bodies.size());
        Taken none_a, none_b;
        Taken& a = bodies[link.a].yields != 0 ? taken_[link.a] : none_a;
        Taken& b = bodies[link.b].yields != 0 ? taken_[link.b] : none_b;
        Index color = std::countr_one(a.first_colors | b.first_colors);
        if (color < 64) {
            a.first_colors |= std::uint64_t{1} << color;
            b.first_colors |= std::uint64_t{1} << color;
        } else {
            color = std::max(a.next_color, b.next_color);
            a.next_color = b.next_color = color + 1;
        }
        const Index bin = color * max_rows + (max_rows - rows);
        if (counts_.size() <= bin) counts_.resize(std::size_t{color + 1} * max_rows);
        ++counts_[bin];
        added_.push_back({link, bin});
    }

    void make_batches(Index lanes) {
        batches_.clear();
        color_ends_.clear();
        row_count_ = 0;
        Index start = 0;
        for (Index bin = 0; bin < counts_.size(); ++bin) {
            const bool new_color = bin % max_rows == 0;
            if (new_color) color_ends_.push_back(batches_.size());
            fill_batches(start, counts_[bin], max_rows - bin % max_rows, lanes);
            start += std::exchange(counts_[bin], start);
        }
        if (!color_ends_.empty()) color_ends_.push_back(batches_.size());
        links_.resize(added_.size());
        for (const Added& added : added_) links_[counts_[added.bin]++] = added.link;
    }

    [[nodiscard]] std::span<const Link<Constraint>> links() const { return links_; }
    [[nodiscard]] std::span<const Batch> batches() const { return batches_; }
    [[nodiscard]] std::size_t row_count() const { return row_count_; }

    /// Calls `visit(begin, end)` with each colour's range of batches.
    template <class Visit>
    void for_each_color(Visit&& visit) const {
        for (std::size_t i = 1; i < color_ends_.size(); ++i) visit(color_ends_[i - 1], color_ends_[i]);
    }

private:
    struct Taken {
        std::uint64_t first_colors = 0;
        Index next_color = 64;  ///< For a body with more constraints than there are bits.
    };

    struct Added {
        Link<Constraint> link;
        Index bin;
    };

    /// Smaller links first top up the colour's last batch.
    void fill_batches(Index first, Index count, Index rows, Index lanes) {
        Index done = 0;
        if (batches_.size() > color_ends_.back()) {
            done = std::min(count, lanes - batches_.back().link_count);
            batches_.back().link_count += done;
        }
        for (; done < count; done += lanes) {
            batches_.push_back({first + done, std::min(lanes, count - done), row_count_, rows});
            row_count_ += rows;
        }
    }

    std::vector<Added> added_;
    std::vector<Taken> taken_;
    std::vector<Index> counts_;  ///< By bin: a colour and a size.
    std::vector<Link<Constraint>> links_;
    std::vector<Batch> batches_;
    std::vector<std::size_t> color_ends_;
    Index row_count_ = 0;
};

}  // namespace tumble::physics
