#include "server/replication/send_queue.hpp"

#include <bit>
#include <cassert>

#include "protocol/channel/bytes.hpp"

namespace tumble::server {
namespace {

/// A larger buffer, such as a join leaves behind, is freed once it is delivered.
constexpr std::size_t max_kept_bytes = 16 << 10;

}  // namespace

void SendQueue::sample(channel::Connection& connection, Time now) {
    window_ = connection.window(now);
    for (Sent& sent : sent_.items()) {
        if (sent.fate == channel::Fate::InFlight) sent.fate = connection.fate(sent.receipt, now);
    }
}

std::size_t SendQueue::deliver_reliable(channel::Connection& connection) {
    const std::size_t start = read_;
    while (read_ < reliable_end_) connection.send(pop());
    return read_ - start;
}

void SendQueue::deliver(channel::Connection& connection, Time now) {
    deliver_reliable(connection);
    if (read_ < bytes_.size()) connection.begin_edition(now);
    while (read_ < bytes_.size()) sent_.push({connection.send_latest(pop(), now)});
    read_ = reliable_end_ = 0;
    bytes_.clear();
    if (bytes_.capacity() > max_kept_bytes) bytes_.shrink_to_fit();
}

void SendQueue::send(Bytes message) {
    assert(reliable_end_ == bytes_.size());
    push(message);
    window_.unsent += bytes_.size() - std::exchange(reliable_end_, bytes_.size());
}

channel::Receipt SendQueue::send_latest(Bytes message) {
    push(message);
    return next_++;
}

void SendQueue::forget_oldest() {
    sent_.pop();
    ++oldest_;
}

void SendQueue::push(Bytes message) {
    const auto size = std::bit_cast<std::array<std::uint8_t, 4>>(static_cast<std::uint32_t>(message.size()));
    bytes_.insert(bytes_.end(), size.begin(), size.end());
    bytes_.insert(bytes_.end(), message.begin(), message.end());
}

Bytes SendQueue::pop() {
    ByteReader reader(Bytes(bytes_).subspan(read_));
    const auto size = reader.get<std::uint32_t>();
    read_ += sizeof size + size;
    return reader.take(size);
}

}  // namespace tumble::server
