#pragma once

#include <vector>

#include "protocol/channel/basics.hpp"
#include "protocol/channel/fifo.hpp"

namespace tumble::channel {

/// Lies between a Connection and its socket, so that the socket can be replaced without the connection noticing.
///
/// Datagrams need no more than that, since the channel resends what was lost. Of a stream it counts the bytes each way,
/// and keeps those written until the peer says that it has them.
class ResumableStream final : public Outlet {
public:
    explicit ResumableStream(Transport transport) : stream_(transport != Transport::Udp) {}

    /// Keeps up to that many unconfirmed bytes of a stream. Past that the oldest go, and a resume may fail.
    void keep(std::size_t most) { max_kept_ = most; }

    /// Null: datagrams are lost, and a stream waits.
    void attach(Outlet* socket);

    /// Whether a stream can go on from the byte that a peer with that count needs next.
    [[nodiscard]] bool can_replay(std::uint64_t peer_received) const;

    /// Moves a stream to a new socket, which gets `greeting` and then all that the peer lacks. Needs can_replay().
    void replay(Outlet& socket, std::uint64_t peer_received, Bytes greeting = {});

    /// The peer has that many bytes of the stream. A count that cannot be right is ignored.
    void confirm(std::uint64_t peer_received);

    std::size_t write(Bytes bytes) override;

    /// Writes what replay() left to do, and returns whether that is done.
    bool catch_up();

    /// How many bytes the sockets have taken, repeats included.
    [[nodiscard]] std::uint64_t progress() const { return progress_; }

    /// Of the peer's stream. The owner adds to it.
    std::uint64_t received = 0;

private:
    std::size_t pass(Bytes bytes);

    bool stream_;
    Outlet* socket_ = nullptr;
    std::size_t max_kept_ = 0;
    Fifo<std::uint8_t> greeting_;
    Fifo<std::uint8_t> kept_;    ///< The end of the stream so far.
    std::uint64_t written_ = 0;  ///< The length of the stream so far.
    std::size_t behind_ = 0;     ///< How much of kept_'s end the present socket has yet to take.
    std::uint64_t progress_ = 0;
};

/// A message as it travels on a stream, behind its size.
std::vector<std::uint8_t> framed(Bytes message);

}  // namespace tumble::channel
