#pragma once

#include <cstdint>
#include <map>
#include <random>
#include <vector>

#include "protocol/channel/basics.hpp"

namespace tumble {

/// Simulates latency, jitter, loss and limited bandwidth in one direction of a link. The same seed and traffic give the
/// same faults.
class DelayLine {
public:
    DelayLine(Transport transport, const LinkConditions& initial, std::uint64_t seed);

    LinkConditions conditions;

    void push(Bytes bytes, Time now);

    /// Calls `arrive(Bytes)` for each datagram or piece of a stream that is due.
    template <class Arrive>
    void deliver(Time now, Arrive&& arrive) {
        while (!pieces_.empty() && pieces_.begin()->first <= now) {
            const auto piece = pieces_.extract(pieces_.begin());
            bytes_ -= piece.mapped().size();
            arrive(Bytes(piece.mapped()));
        }
    }

    /// How many bytes are on their way.
    [[nodiscard]] std::size_t size() const { return bytes_; }

private:
    double uniform();
    Time arrival(Time now);
    void hold(Bytes bytes, Time until);

    Transport transport_;
    std::minstd_rand random_;
    std::multimap<Time, std::vector<std::uint8_t>> pieces_;
    std::size_t bytes_ = 0;
    Time busy_until_;  ///< When the bandwidth limit has let through all that was pushed.
};

}  // namespace tumble
