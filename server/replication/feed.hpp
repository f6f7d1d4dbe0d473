#pragma once

#include <cstdint>
#include <vector>

#include "tumble/replication/bulletin.hpp"
#include "tumble/replication/frame.hpp"

namespace tumble::server {

/// What one client is told of one world.
///
/// A body is owed to the client from when it changes until a snapshot with its present state is acknowledged, and is
/// in every snapshot meanwhile. So a lost datagram needs no repair, and a body at rest costs nothing.
class Feed {
public:
    /// Sends the whole world. `joined` is the answer to the client's request, and goes first.
    Feed(const Frame& frame, channel::Connection& connection, const Message& joined);

    /// Follows each Frame::apply().
    void follow(const StepCopy& step, const Bulletin& bulletin);

    /// Sends as much of what is owed as the connection takes now. The rest is first in line the next time.
    void send_snapshot(Time now);

private:
    struct SentPart {
        channel::Receipt receipt = 0;
        Tick tick = 0;
        std::size_t count = 0;  ///< Of sent_slots_.
    };

    void settle(Time now);
    bool choose(std::size_t most, std::vector<std::uint32_t>& slots);
    void forget(std::uint32_t slot);

    const Frame& frame_;
    channel::Connection& connection_;
    RequestId join_;
    std::uint64_t joined_mark_ = 0;  ///< Where Joined ends in the reliable stream.
    std::uint32_t roster_ = 0;
    std::vector<std::uint64_t> owed_;  ///< A bit for each slot.
    std::uint32_t next_slot_ = 0;
    Fifo<SentPart> sent_parts_;
    Fifo<std::uint32_t> sent_slots_;
};

}  // namespace tumble::server
