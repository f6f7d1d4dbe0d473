#pragma once

#include <cmath>
#include <cstdint>
#include <map>
#include <optional>

namespace tumble::bots {

/// Counts distances in metres for their percentiles. Each is rounded to three digits, or to a nanometre if that is
/// coarser, so a long run takes little memory.
class Distances {
public:
    void add(double metres) {
        if (!std::isfinite(metres)) return;
        const double nanometres = std::round(metres * 1e9);
        double step = 1;
        while (nanometres >= 1000 * step) step *= 10;
        ++counts_[std::round(nanometres / step) * step / 1e9];
        ++count_;
    }

    [[nodiscard]] std::uint64_t count() const { return count_; }

    /// The least distance that this fraction of them do not exceed. Empty if there are none.
    [[nodiscard]] std::optional<double> quantile(double fraction) const {
        std::uint64_t seen = 0;
        for (const auto& [metres, times] : counts_) {
            seen += times;
            if (static_cast<double>(seen) >= fraction * static_cast<double>(count_)) return metres;
        }
        return {};
    }

private:
    std::map<double, std::uint64_t> counts_;
    std::uint64_t count_ = 0;
};

}  // namespace tumble::bots
