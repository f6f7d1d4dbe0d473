#pragma once

#include <cstdint>
#include <vector>

#include "protocol/channel/basics.hpp"

namespace tumble {

/// Durations counted in bins 4.4% wide: bin i holds 2^(i/16) to 2^((i+1)/16) microseconds, and bin 0 anything less.
struct Histogram {
    std::vector<std::uint64_t> counts;

    void add(Duration duration);

    [[nodiscard]] std::uint64_t total() const;
    /// How many are under 2^power microseconds.
    [[nodiscard]] std::uint64_t count_under(int power) const;

    /// What was added since this histogram was `earlier`.
    [[nodiscard]] Histogram since(const Histogram& earlier) const;

    /// The duration that `fraction` of them are under, or zero if there are none.
    [[nodiscard]] Duration quantile(double fraction) const;
};

}  // namespace tumble
