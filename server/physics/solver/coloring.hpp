#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "tumble/physics/solver/problem.hpp"

namespace tumble::physics {

/// Sorts constraints into colours in which no two share a movable body. Within a colour their order cannot matter, so
/// they can run in any lanes on any threads and give the same bits.
template <class Constraint>
class Coloring {
public:
    /// Constraints come in `kinds`, and a batch is of one. If they `nest`, a batch can also take those of later kinds.
    Coloring(Index kinds, bool nest) : kinds_(kinds), nest_(nest) {}

    void clear() {
        added_.clear();
        taken_.clear();
        counts_.clear();
    }

    void add(Link<Constraint> link, Index kind, std::span<const Mobility> bodies) {
        if (taken_.size() < bodies.size()) reserve_amply(taken_, bodies.size()), taken_.resize(bodies.size());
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
        const Index bin = color * kinds_ + kind;
        if (counts_.size() <= bin) counts_.resize(std::size_t{color + 1} * kinds_);
        ++counts_[bin];
        added_.push_back({link, bin});
    }

    /// Sorts the links and sets aside the kernels' memory.
    Batches<Constraint> make_batches(Index lanes, const Layout& layout) {
        batches_.clear();
        color_starts_.clear();
        row_count_ = 0;
        Index start = 0;
        for (Index bin = 0; bin < counts_.size(); ++bin) {
            if (bin % kinds_ == 0) color_starts_.push_back(batches_.size());
            fill_batches(start, counts_[bin], bin % kinds_, lanes, layout);
            start += std::exchange(counts_[bin], start);
        }
        color_starts_.push_back(batches_.size());
        reserve_amply(links_, added_.size());
        links_.resize(added_.size());
        for (const Added& added : added_) links_[counts_[added.bin]++] = added.link;
        return {links_.data(), batches_.data(), at_least(heads_, batches_.size() * layout.head_size),
                at_least(rows_, row_count_ * layout.row_size)};
    }

    [[nodiscard]] std::span<const Link<Constraint>> links() const { return links_; }
    [[nodiscard]] std::size_t batch_count() const { return batches_.size(); }

    /// Calls `visit(begin, end)` with each colour's range of batches.
    template <class Visit>
    void for_each_color(Visit&& visit) const {
        for (std::size_t i = 1; i < color_starts_.size(); ++i) visit(color_starts_[i - 1], color_starts_[i]);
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

    struct alignas(64) Line {
        std::array<std::byte, 64> bytes;
    };

    static std::byte* at_least(std::vector<Line>& lines, std::size_t bytes) {
        const std::size_t count = bytes / sizeof(Line) + 1;
        if (lines.size() < count) {
            lines = std::vector<Line>();  // First, so that the old and the new block are never both held.
            lines.resize(count + count / 8);
        }
        return reinterpret_cast<std::byte*>(lines.data());
    }

    void fill_batches(Index first, Index count, Index kind, Index lanes, const Layout& layout) {
        Index done = 0;
        if (nest_ && batches_.size() > color_starts_.back()) {
            done = std::min(count, lanes - batches_.back().link_count);
            batches_.back().link_count += done;
        }
        for (; done < count; done += lanes) {
            batches_.push_back({first + done, std::min(lanes, count - done), row_count_, kind});
            row_count_ += layout.rows[kind];
        }
    }

    Index kinds_;
    bool nest_;
    std::vector<Added> added_;
    std::vector<Taken> taken_;
    std::vector<Index> counts_;  ///< By bin: a colour and a kind.
    std::vector<Link<Constraint>> links_;
    std::vector<Batch> batches_;
    std::vector<std::size_t> color_starts_;
    Index row_count_ = 0;
    std::vector<Line> heads_, rows_;
};

}  // namespace tumble::physics
