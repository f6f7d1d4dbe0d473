#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "server/physics/workers.hpp"

namespace tumble::physics {

/// Collects the results of parallel jobs, one `Results` for each range of the work. Read in sequence, they are in the
/// order of the work, whatever the number of threads. `Results` is a list, or a struct of lists with a `clear`.
template <class Results>
class JobResults {
public:
    /// Calls `job(begin, end, results)` on ranges of at least `grain` items that cover [0, count).
    template <class Job>
    std::span<Results> fill(Workers& workers, std::size_t count, std::size_t grain, const Job& job) {
        // Each thread gets several jobs, so that one slow job does not leave other threads idle.
        constexpr std::size_t jobs_per_thread = 8;
        const std::size_t most = workers.threads() > 1 ? workers.threads() * jobs_per_thread : 1;
        const std::size_t used = std::clamp<std::size_t>(count / grain, 1, most);
        if (results_.size() < used) results_.resize(used);
        workers.for_ranges(used, 1, [&](std::size_t first, std::size_t last) {
            for (std::size_t i = first; i < last; ++i) {
                // Filled on the stack, to avoid false sharing between neighbouring results.
                Results own = std::move(results_[i]);
                own.clear();
                job(count * i / used, count * (i + 1) / used, own);
                results_[i] = std::move(own);
            }
        });
        return {results_.data(), used};
    }

private:
    std::vector<Results> results_;
};

}  // namespace tumble::physics
