#pragma once

#include <array>
#include <functional>
#include <memory>

#include "tumble/protocol/channel/basics.hpp"
#include "tumble/protocol/channel/fifo.hpp"
#include "tumble/protocol/message/basics.hpp"

namespace tumble::channel {

struct Settings {
    std::size_t max_message_size = std::size_t{1} << 20;  ///< Of those received.
    double bytes_per_second = 0;                          ///< The pace of datagrams. 0 is no limit.
    std::uint32_t first_counter = 0;                      ///< Where the counters on the wire start, at both ends.
};

/// Names one latest-only message.
using Receipt = std::uint64_t;

enum class Fate : std::uint8_t { InFlight, Delivered, Lost };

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

    /// How far the reliable stream has been written, and how far the transport has dealt with it, in bytes.
    [[nodiscard]] std::uint64_t queued() const { return delivered_ + outgoing_.size(); }
    [[nodiscard]] std::uint64_t delivered() const { return delivered_; }
    [[nodiscard]] std::size_t backlog() const { return outgoing_.size(); }

    /// Starts an edition, and returns how many bytes of it can go out without waiting in a queue.
    virtual std::size_t begin_edition(Time now) = 0;
    [[nodiscard]] virtual std::size_t max_latest_size() const = 0;
    virtual Receipt send_latest(Bytes message, Time now) = 0;

    /// Delivered means that the peer's handler got it. One that was given up as Lost may have arrived too.
    [[nodiscard]] virtual Fate fate(Receipt receipt, Time now) const = 0;

    /// Takes a datagram's payload or the stream's next bytes. The handler may send. An error ends the connection.
    virtual Result<void> receive(Bytes bytes, Time now, const Handler& handler) = 0;

    /// Writes what is due. Call it after sending or receiving, and every few milliseconds.
    virtual void flush(Time now) = 0;

protected:
    explicit Connection(const Settings& settings) : max_message_size_(settings.max_message_size) {}

    /// The reliable stream from delivered() on.
    [[nodiscard]] Bytes outgoing() const { return outgoing_.items(); }
    void mark_delivered(std::size_t count);

    /// Takes the next bytes of the peer's reliable stream, and hands over the messages that they complete.
    Result<void> read_stream(Bytes bytes, const Handler& handler);

private:
    std::size_t max_message_size_;
    Fifo<std::uint8_t> outgoing_;
    Fifo<std::uint8_t> incoming_;
    std::uint64_t delivered_ = 0;
};

/// `outlet` must outlive the connection.
std::unique_ptr<Connection> make_connection(Transport transport, Outlet& outlet, const Settings& settings);

}  // namespace tumble::channel
