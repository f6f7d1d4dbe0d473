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

    /// A full bucket pays for anything.
    [[nodiscard]] bool can_pay(double cost, const Rate& rate, Time now) const {
        const double used = spent(rate, now);
        return used == 0 || used + cost <= rate.burst;
    }

    /// Takes the cost, even if that overdraws it.
    void pay(double cost, const Rate& rate, Time now) {
        spent_ = spent(rate, now) + cost;
        counted_ = now;
    }

    /// Pays nothing and returns false if there is too little.
    bool spend(double cost, const Rate& rate, Time now) {
        const bool enough = can_pay(cost, rate, now);
        if (enough) pay(cost, rate, now);
        return enough;
    }

    /// Adds to the last payment.
    void overdraw(double cost) { spent_ += cost; }

    /// How much it lacks of being full.
    [[nodiscard]] double spent(const Rate& rate, Time now) const {
        return std::max(0.0, spent_ - to_seconds(now - counted_) * rate.per_second);
    }

private:
    double spent_ = 0;
    Time counted_;
};

}  // namespace tumble::server
