#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "protocol/channel/basics.hpp"

namespace tumble::server {

/// A client's round trip, timed by the server from a Pong with `echo` to the answer. So it works through a proxy too.
class DelayMeter {
public:
    /// Whether to ask for an echo now: one is awaited at a time.
    bool ask(Time now) {
        if (asked_) return false;
        asked_ = now;
        return true;
    }

    void answer(Time now) {
        if (const std::optional<Time> asked = std::exchange(asked_, {})) {
            samples_[count_++ % samples_.size()] = now - *asked;
        }
    }

    /// The median of the last few samples, so that a client gains nothing by one late answer. 0 until there is a
    /// sample.
    [[nodiscard]] Duration round_trip() const {
        if (count_ == 0) return {};
        auto sorted = samples_;
        const auto known = static_cast<std::ptrdiff_t>(std::min(count_, sorted.size()));
        const auto middle = std::next(sorted.begin(), (known - 1) / 2);
        std::nth_element(sorted.begin(), middle, std::next(sorted.begin(), known));
        return *middle;
    }

private:
    std::optional<Time> asked_;
    std::array<Duration, 5> samples_{};
    std::size_t count_ = 0;
};

}  // namespace tumble::server
