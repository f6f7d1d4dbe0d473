#pragma once

#include <vector>

#include "protocol/channel/connection.hpp"
#include "protocol/channel/prefetch.hpp"

namespace tumble::server {

/// Stands in for a client's connection on its world's thread, so that neither thread needs a lock.
///
/// Before a job the network thread copies in the connection's state with sample(). The job queues encoded messages, the
/// reliable ones first. After the job the network thread moves them to the connection with deliver().
class SendQueue {
public:
    // On the network thread, between the world's jobs.

    void sample(channel::Connection& connection, Time now);
    /// Returns how many bytes that added to the connection's reliable stream.
    std::size_t deliver_reliable(channel::Connection& connection);
    /// Delivers the reliable messages that are left, and then the latest-only ones as one edition.
    void deliver(channel::Connection& connection, Time now);

    // At either time.

    [[nodiscard]] bool empty() const { return bytes_.empty(); }
    void prefetch_receipts() const { prefetch(sent_.items().data()); }
    void prefetch_messages() const { prefetch_items(bytes_); }
    /// Prefetches the memory that messages will be written to.
    void prefetch_room() const { prefetch(bytes_.data(), bytes_.capacity()); }

    // In a job.

    /// As it was sampled, with the reliable bytes that were queued since then added to `unsent`.
    [[nodiscard]] const channel::SendWindow& window() const { return window_; }

    void send(Bytes message);
    /// Receipts count up from 0.
    channel::Receipt send_latest(Bytes message);
    /// As it was sampled. The message must have been delivered, and not forgotten.
    [[nodiscard]] channel::Fate fate(channel::Receipt receipt) const { return sent_.items()[receipt - oldest_].fate; }
    /// Forgets the oldest latest-only message that is still tracked.
    void forget_oldest();

private:
    struct Sent {
        channel::Receipt receipt = 0;  ///< The connection's own.
        channel::Fate fate = channel::Fate::InFlight;
    };

    void push(Bytes message);
    Bytes pop();

    channel::SendWindow window_;
    std::vector<std::uint8_t> bytes_;  ///< The messages, each behind its 32-bit size.
    std::size_t read_ = 0;             ///< How much of `bytes_` has been delivered.
    std::size_t reliable_end_ = 0;     ///< Where the latest-only messages start in `bytes_`.
    Fifo<Sent> sent_;
    channel::Receipt oldest_ = 0;  ///< The receipt of sent_.front().
    channel::Receipt next_ = 0;
};

}  // namespace tumble::server
