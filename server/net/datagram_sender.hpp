#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "protocol/netcode/packet.hpp"

namespace tumble::server {

/// Encrypts packets and sends them in batches, on threads of its own if it has any. Each address belongs to one of
/// those, so its packets leave in the order given. Only one thread may call it.
class DatagramSender {
public:
    static constexpr std::size_t batch_size = 32;

    /// Sends up to `batch_size` datagrams, in order. Several threads may call it at once.
    using Sink = std::function<void(std::span<const netcode::Datagram>)>;

    /// Four keep up with all that one thread can give them. Beside one worker, a hand-over would only cost time.
    static std::size_t threads_for(std::size_t workers) { return workers > 1 ? std::min<std::size_t>(workers, 4) : 0; }

    /// With no threads, the caller does all the work.
    DatagramSender(std::size_t threads, Sink sink);
    /// Sends what is left.
    ~DatagramSender();
    DatagramSender(const DatagramSender&) = delete;
    DatagramSender& operator=(const DatagramSender&) = delete;

    /// Copies the packet, which goes when its batch is full or at flush(). It waits if 1,024 are ahead of it.
    void send(const netcode::Address& to, const netcode::UnsealedPacket& packet);
    void flush();
    /// Flushes, and returns once the sink has had everything.
    void drain();

private:
    class PacketBatch;
    class Lane;

    Sink sink_;
    std::vector<std::unique_ptr<Lane>> lanes_;
};

}  // namespace tumble::server
