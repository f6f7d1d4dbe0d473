#pragma once

#include <cstdint>

// The engine reads no clock, so it counts its work to learn what is costly.
namespace tumble::physics {

/// An estimate of processor time.
using Work = std::uint64_t;
/// About how long one unit takes on a server's core.
constexpr double seconds_per_work = 1e-9;

/// The work that this thread has counted. Only differences between two readings have a meaning.
inline constinit thread_local Work thread_work = 0;

inline void count_work(Work amount) { thread_work += amount; }

/// An amount of work that this thread may do from now on. It is counted alike on every machine.
class WorkBudget {
public:
    explicit WorkBudget(Work amount) : end_(thread_work + amount) {}

    /// One that is never spent.
    static WorkBudget endless() { return WorkBudget(Work{1} << 62); }

    [[nodiscard]] bool spent() const { return thread_work >= end_; }
    void give_up() { end_ = 0; }

private:
    Work end_;
};

}  // namespace tumble::physics
