#pragma once

#include <algorithm>

#include "protocol/channel/basics.hpp"

namespace tumble::server {

/// A token bucket that starts full. A request that turns out to cost more than it paid can overdraw it.
class RateLimiter {
public:
    struct Rate {
        double per_second = 0;
        double burst = 0;  ///< The most that can be saved up.
    };

    /// Spends nothing and returns false if there is too little. A full bucket pays for anything.
    bool spend(double cost, const Rate& rate, Time now) {
        spent_ = std::max(0.0, spent_ - to_seconds(now - counted_) * rate.per_second);
        counted_ = now;
        if (spent_ > 0 && spent_ + cost > rate.burst) return false;
        spent_ += cost;
        return true;
    }

    void overdraw(double cost) { spent_ += cost; }

private:
    double spent_ = 0;
    Time counted_;
};

}  // namespace tumble::server
