#include "server/net/datagram_sender.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace tumble::server {
namespace {

constexpr std::size_t batches_per_lane = 32;

/// Up to this many packets cost less to send than to wake a thread for.
constexpr std::size_t few_packets = 2;

}  // namespace

/// Copies of packets, which are encrypted where they lie.
class DatagramSender::PacketBatch {
public:
    [[nodiscard]] std::size_t size() const { return size_; }

    void add(const netcode::Address& to, const netcode::UnsealedPacket& packet) {
        Entry& entry = entries_[size_++];
        const std::span data = std::span(entry.buffer).subspan(packet.header_size(), packet.data.size());
        std::copy_n(packet.data.data(), data.size(), data.data());
        entry.to = to;
        entry.packet = {packet.type, packet.sequence, data, packet.key};
    }

    /// Leaves it empty.
    void send(const Sink& sink) {
        std::array<netcode::Datagram, batch_size> datagrams;
        for (std::size_t i = 0; i < size_; ++i)
            datagrams[i] = {entries_[i].to, entries_[i].packet.seal(entries_[i].buffer)};
        sink(std::span(datagrams).first(std::exchange(size_, 0)));
    }

private:
    struct Entry {
        netcode::Address to;
        netcode::UnsealedPacket packet;
        netcode::PacketBuffer buffer;
    };

    std::size_t size_ = 0;
    std::array<Entry, batch_size> entries_;
};

/// A queue of batches, and the thread that sends them.
class DatagramSender::Lane {
public:
    Lane(const Sink& sink, bool threaded) : sink_(sink) {
        if (threaded) thread_ = std::jthread(std::bind_front(&Lane::work, this));
    }

    void add(const netcode::Address& to, const netcode::UnsealedPacket& packet) {
        open_->add(to, packet);
        if (open_->size() == batch_size) flush();
    }

    void flush() {
        if (open_->size() == 0) return;
        if (!thread_.joinable()) return open_->send(sink_);
        std::unique_lock lock(mutex_);
        if (queue_.empty() && open_->size() <= few_packets) return open_->send(sink_);
        sent_.wait(lock, [&] { return queue_.size() < batches_per_lane; });
        if (spare_.empty()) spare_.push_back(std::make_unique<PacketBatch>());
        queue_.push_back(std::exchange(open_, std::move(spare_.back())));
        spare_.pop_back();
        lock.unlock();
        queued_.notify_one();
    }

    void await_empty() {
        std::unique_lock lock(mutex_);
        sent_.wait(lock, [&] { return queue_.empty(); });
    }

private:
    void work(const std::stop_token& stop) {
        std::unique_lock lock(mutex_);
        while (queued_.wait(lock, stop, [&] { return !queue_.empty(); })) {
            PacketBatch& batch = *queue_.front();
            lock.unlock();
            batch.send(sink_);
            lock.lock();
            spare_.push_back(std::move(queue_.front()));
            queue_.erase(queue_.begin());
            sent_.notify_one();
        }
    }

    const Sink& sink_;
    std::unique_ptr<PacketBatch> open_ = std::make_unique<PacketBatch>();  ///< The caller's alone.
    std::mutex mutex_;
    std::condition_variable_any queued_;
    std::condition_variable sent_;
    std::vector<std::unique_ptr<PacketBatch>> queue_;  ///< A batch stays at the front until it has been sent.
    std::vector<std::unique_ptr<PacketBatch>> spare_;
    std::jthread thread_;
};

DatagramSender::DatagramSender(std::size_t threads, Sink sink) : sink_(std::move(sink)) {
    lanes_.resize(std::max<std::size_t>(threads, 1));
    for (std::unique_ptr<Lane>& lane : lanes_) lane = std::make_unique<Lane>(sink_, threads > 0);
}

DatagramSender::~DatagramSender() { drain(); }

void DatagramSender::send(const netcode::Address& to, const netcode::UnsealedPacket& packet) {
    // The port and the last byte of either kind of address, mixed by Fibonacci hashing.
    const std::uint32_t hash = (to.port + 257U * (to.ip[3] + to.ip[15])) * 0x9E3779B9U;
    lanes_[hash * std::uint64_t{lanes_.size()} >> 32]->add(to, packet);
}

void DatagramSender::flush() {
    for (const std::unique_ptr<Lane>& lane : lanes_) lane->flush();
}

void DatagramSender::drain() {
    flush();
    for (const std::unique_ptr<Lane>& lane : lanes_) lane->await_empty();
}

}  // namespace tumble::server
