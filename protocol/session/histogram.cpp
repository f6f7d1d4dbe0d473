#include "protocol/session/histogram.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tumble {
namespace {

constexpr double bins_per_doubling = 16;

}  // namespace

void Histogram::add(Duration duration) {
    const double microseconds = std::max(1.0, to_seconds(duration) * 1e6);
    const auto bin = static_cast<std::size_t>(std::log2(microseconds) * bins_per_doubling);
    if (bin >= counts.size()) counts.resize(bin + 1);
    ++counts[bin];
}

std::uint64_t Histogram::total() const { return std::reduce(counts.begin(), counts.end()); }

std::uint64_t Histogram::count_under(int power) const {
    const auto bins = static_cast<std::ptrdiff_t>(power * bins_per_doubling);
    return std::reduce(counts.begin(), counts.begin() + std::min(bins, std::ssize(counts)));
}

Histogram Histogram::since(const Histogram& earlier) const {
    Histogram added = *this;
    for (std::size_t bin = 0; bin < std::min(counts.size(), earlier.counts.size()); ++bin) {
        added.counts[bin] -= earlier.counts[bin];
    }
    return added;
}

Duration Histogram::quantile(double fraction) const {
    double rank = fraction * static_cast<double>(total());
    for (std::size_t bin = 0; bin < counts.size(); ++bin) {
        const auto count = static_cast<double>(counts[bin]);
        if (count > 0 && rank <= count) {
            return from_seconds(std::exp2((static_cast<double>(bin) + rank / count) / bins_per_doubling) / 1e6);
        }
        rank -= count;
    }
    return {};
}

}  // namespace tumble
