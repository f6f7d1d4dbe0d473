#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "server/physics/workers.hpp"

namespace tumble::physics {

/// What threads found, each in its own stretch of some work. Read one share after another, the findings are in the
/// order of the work, however many threads there were. `Findings` is a list, or has several and a `clear`.
template <class Findings>
class Shares {
public:
    /// Calls `job(begin, end, findings)` on stretches that cover [0, count), of at least `grain` items.
    template <class Job>
    std::span<Findings> fill(Workers& workers, std::size_t count, std::size_t grain, const Job& job) {
        constexpr std::size_t shares_per_thread = 8;  // So that one slow stretch leaves no thread idle for long.
        const std::size_t most = workers.threads() > 1 ? workers.threads() * shares_per_thread : 1;
        const std::size_t used = std::clamp<std::size_t>(count / grain, 1, most);
        if (shares_.size() < used) shares_.resize(used);
        workers.for_ranges(used, 1, [&](std::size_t first, std::size_t last) {
            for (std::size_t i = first; i < last; ++i) {
                // On the stack meanwhile, or threads would write to one cache line.
                Findings own = std::move(shares_[i]);
                own.clear();
                job(count * i / used, count * (i + 1) / used, own);
                shares_[i] = std::move(own);
            }
        });
        return {shares_.data(), used};
    }

private:
    std::vector<Findings> shares_;
};

}  // namespace tumble::physics
