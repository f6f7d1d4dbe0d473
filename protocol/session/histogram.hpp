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
    /// How many durations are under 2^power microseconds.
    [[nodiscard]] std::uint64_t count_under(int power) const;

    /// The counts added since `earlier`, which is an older copy of this histogram.
    [[nodiscard]] Histogram since(const Histogram& earlier) const;

    /// The duration below which `fraction` of the samples lie, or zero if there are no samples.
    [[nodiscard]] Duration quantile(double fraction) const;
};

}  // namespace tumble
