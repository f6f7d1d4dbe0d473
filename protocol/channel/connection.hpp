#pragma once

#include <array>
#include <functional>
#include <memory>

#include "protocol/channel/basics.hpp"
#include "protocol/channel/fifo.hpp"
#include "protocol/channel/pacing.hpp"
#include "protocol/message/basics.hpp"

namespace tumble::channel {

struct Settings {
    std::size_t max_message_size = std::size_t{1} << 20;  ///< The largest that is accepted.
    double bytes_per_second = 0;                          ///< The budget. 0 is no limit.
    std::uint32_t first_counter = 0;                      ///< Where the counters on the wire start, at both ends.
    /// Acknowledges latest-only messages at once, for a peer that uses them as baselines.
    bool prompt_acks = true;
};

/// Names one latest-only message.
using Receipt = std::uint64_t;

enum class Fate : std::uint8_t { InFlight, Delivered, Lost };

/// How many bytes an edition can take without waiting in a queue.
struct EditionRoom {
    std::size_t total = 0;
    std::size_t first_message = 0;  ///< The largest that shares a datagram with the reliable bytes that are waiting.
    std::size_t message = 0;        ///< The largest message.
    std::size_t overhead = 0;       ///< What the transport adds to each message.
};

/// What a connection could send at one moment. It is a plain value, so another thread can plan an edition from it.
struct SendWindow {
    double rate = 0;              ///< Bytes a second.
    double credit = 0;            ///< Bytes that the pacer allows now. Negative after an overdraft.
    double edition_seconds = 0;   ///< The time between editions.
    std::size_t unsent = 0;       ///< Reliable bytes that have not been sent even once.
    std::size_t max_edition = 0;  ///< Bytes. 0 while the link is backed up.
    std::size_t max_message = 0;
    std::size_t overhead = 0;  ///< What the transport adds to each message.
    /// The room that reliable bytes and a message share in one datagram. Empty on a stream.
    std::optional<std::size_t> shared_datagram;

    /// The reliable stream has first call on half of the rate, and on most of it when far behind.
    [[nodiscard]] EditionRoom edition_room() const;
};

/// What a connection over datagrams has learnt of its path.
struct Path {
    /// Smoothed. It includes the time that the peer holds an acknowledgement back.
    std::optional<Duration> round_trip;
    std::uint64_t judged = 0;  ///< Packets that are known to be delivered or lost.
    std::uint64_t lost = 0;    ///< Packets that were never acknowledged.
};

/// Messages between two peers, over any transport, in two channels.
///
/// Reliable messages arrive once each and in order. They form one stream of bytes, each behind its 32-bit size.
/// Latest-only messages are sent now or never. They come in editions, and none is delivered after a later edition's.
class Connection {
public:
    using Handler = std::function<void(Bytes message)>;

    virtual ~Connection() = default;

    /// Queues a reliable message. The owner bounds the queue, by watching backlog().
    void send(Bytes message);
    /// If set, send() calls it when the backlog was empty. It must not call the connection.
    std::function<void()> on_backlog;

    /// How far the reliable stream has been written, and how far the transport has dealt with it, in bytes.
    [[nodiscard]] std::uint64_t queued() const { return delivered_ + outgoing_.size(); }
    [[nodiscard]] std::uint64_t delivered() const { return delivered_; }
    [[nodiscard]] std::size_t backlog() const { return outgoing_.size(); }

    /// How much of the backlog has not been sent even once.
    [[nodiscard]] virtual std::size_t unsent() const { return backlog(); }

    /// Caps the bytes a second, for editions that come `interval` apart.
    void set_budget(double bytes_per_second, Duration interval);

    /// Bytes a second: the budget, or less under congestion.
    [[nodiscard]] virtual double rate() const { return budget_; }

    /// Empty for a stream.
    [[nodiscard]] virtual Path path() const { return {}; }

    virtual SendWindow window(Time now) = 0;

    /// The latest-only messages that follow belong to a new edition.
    virtual EditionRoom begin_edition(Time now) { return window(now).edition_room(); }
    virtual Receipt send_latest(Bytes message, Time now) = 0;

    /// Delivered means that the peer's handler got it. One that was given up as Lost may have arrived too.
    [[nodiscard]] virtual Fate fate(Receipt receipt, Time now) const = 0;

    /// Takes a datagram's payload or the stream's next bytes. The handler may send. An error ends the connection.
    virtual Result<void> receive(Bytes bytes, Time now, const Handler& handler) = 0;

    /// The link has been replaced, so what was learnt of the old one's capacity no longer holds (RFC 9000, 9.4).
    virtual void change_path(Time /*now*/) {}

    /// Writes what is due. Call it after sending or receiving, and every few milliseconds.
    virtual void flush(Time now) = 0;
    /// Whether flush() will have nothing to do until the next send() or receive().
    [[nodiscard]] virtual bool idle() const { return backlog() == 0; }

    /// Prefetches the members that every call reads. It touches none of them.
    void prefetch_members() const;
    /// Prefetches what those members point to.
    virtual void prefetch_buffers() const;

protected:
    explicit Connection(const Settings& settings);

    [[nodiscard]] double budget() const { return budget_; }

    /// How many bytes may go now. Negative after an overdraft.
    double credit(Time now) { return pacer_.allowance(rate(), burst_seconds_, now); }
    /// A window with all but the transport's own sizes filled in.
    SendWindow paced_window(Time now) { return {rate(), credit(now), edition_seconds_, unsent()}; }
    void spend(std::size_t bytes);

    /// The reliable stream from delivered() on.
    [[nodiscard]] Bytes outgoing() const { return outgoing_.items(); }
    void mark_delivered(std::size_t count);

    /// Takes the next bytes of the peer's reliable stream, and hands over the messages that they complete.
    Result<void> read_stream(Bytes bytes, const Handler& handler);

private:
    std::size_t max_message_size_;
    double budget_;
    double edition_seconds_ = 0;
    double burst_seconds_;
    Pacer pacer_;
    Fifo<std::uint8_t> outgoing_;
    Fifo<std::uint8_t> incoming_;
    std::uint64_t delivered_ = 0;
};

/// `outlet` must outlive the connection.
std::unique_ptr<Connection> make_connection(Transport transport, Outlet& outlet, const Settings& settings);

}  // namespace tumble::channel
