#pragma once

#include <cstdint>
#include <map>
#include <random>
#include <vector>

#include "tumble/protocol/channel/basics.hpp"

namespace tumble {

/// A simulated bad link.
struct LinkConditions {
    Duration round_trip{};        ///< Each direction takes half.
    Duration jitter{};            ///< Each direction takes up to this much longer, which reorders datagrams.
    double loss = 0;              ///< The chance for each datagram. A stream is instead held up for a round trip.
    double duplicates = 0;        ///< The chance that a datagram arrives twice.
    double bytes_per_second = 0;  ///< Of a bottleneck in each direction. 0: there is none.
    Duration queue = std::chrono::milliseconds(250);  ///< A datagram that would wait longer for it is dropped.

    [[nodiscard]] bool perfect() const {
        return round_trip == Duration{} && jitter == Duration{} && loss == 0 && duplicates == 0 &&
               bytes_per_second == 0;
    }
};

/// One direction of a simulated link. The same seed and traffic give the same faults.
class DelayLine {
public:
    DelayLine(Transport transport, const LinkConditions& initial, std::uint64_t seed);

    LinkConditions conditions;

    void push(Bytes bytes, Time now);

    /// Calls `arrive(Bytes)` for each piece that is due.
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
    Time busy_until_;  ///< Of the bottleneck.
};

}  // namespace tumble
