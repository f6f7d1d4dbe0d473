#pragma once

#include <map>
#include <vector>

#include "server/sim/simulation.hpp"

namespace tumble::server {

/// Finds the platforms that rules send through the same moves again and again, such as a lift that goes up and down.
/// Their next moves can then be told to predicting clients ahead of time.
class PlatformCycles {
public:
    struct TimedMove {
        Tick tick = 0;  ///< Of the state that it runs on.
        PlatformMove move;
    };

    /// `tick` is that of the state from which the step began.
    void follow(const StepReport& step, Tick tick);

    /// Calls `visit(body)` for each platform that has repeated itself.
    void for_each_cyclic(const auto& visit) const {
        for (const auto& [body, platform] : platforms_) {
            if (platform.cycle > 0) visit(body);
        }
    }

    /// The moves that such a platform will make from `first` until before `end`, if it goes on as it has. There are
    /// none if it has missed one before `now`.
    [[nodiscard]] std::vector<TimedMove> forecast(BodyId body, Tick now, Tick first, Tick end) const;

private:
    struct Platform {
        std::vector<TimedMove> moves;  ///< The last few, oldest first.
        std::size_t cycle = 0;         ///< How many moves repeat. 0 if they do not.
        Tick period = 0;
    };

    std::map<BodyId, Platform> platforms_;
};

}  // namespace tumble::server
