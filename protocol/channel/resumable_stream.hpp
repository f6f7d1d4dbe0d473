#pragma once

#include <vector>

#include "protocol/channel/basics.hpp"
#include "protocol/channel/fifo.hpp"

namespace tumble::channel {

/// Lies between a Connection and its socket, so that the socket can be replaced without the connection noticing.
///
/// Datagrams pass straight through, since the channel resends what was lost. For a stream it counts the bytes each way,
/// and keeps the bytes written until the peer confirms them.
class ResumableStream final : public Outlet {
public:
    explicit ResumableStream(Transport transport) : stream_(transport != Transport::Udp) {}

    /// Keeps up to that many unconfirmed bytes of a stream. Past that the oldest go, and a resume may fail.
    void keep(std::size_t most) { max_kept_ = most; }

    /// Sets the socket to write to. While it is null, datagrams are dropped and a stream waits.
    void attach(Outlet* socket);

    /// Whether the stream can continue for a peer that has received that many bytes.
    [[nodiscard]] bool can_replay(std::uint64_t peer_received) const;

    /// Moves a stream to a new socket, which gets `greeting` and then all that the peer lacks. Needs can_replay().
    void replay(Outlet& socket, std::uint64_t peer_received, Bytes greeting = {});

    /// Frees the bytes that the peer has received. An impossible count is ignored.
    void confirm(std::uint64_t peer_received);

    std::size_t write(Bytes bytes) override;

    /// Writes the bytes that replay() queued, and returns whether they have all been written.
    bool catch_up();

    /// How many bytes the sockets have taken, repeats included.
    [[nodiscard]] std::uint64_t progress() const { return progress_; }

    /// How many bytes of the peer's stream have been received. The owner keeps this count.
    std::uint64_t received = 0;

private:
    std::size_t pass(Bytes bytes);

    bool stream_;
    Outlet* socket_ = nullptr;
    std::size_t max_kept_ = 0;
    Fifo<std::uint8_t> greeting_;
    Fifo<std::uint8_t> kept_;    ///< The newest bytes written, kept for replay.
    std::uint64_t written_ = 0;  ///< The length of the stream so far.
    std::size_t behind_ = 0;     ///< How many of the last bytes of kept_ are still to be replayed.
    std::uint64_t progress_ = 0;
};

/// A message as it travels on a stream: its 32-bit size, and then its bytes.
std::vector<std::uint8_t> framed(Bytes message);

}  // namespace tumble::channel
