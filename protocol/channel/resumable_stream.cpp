#include "protocol/channel/resumable_stream.hpp"

#include "protocol/channel/bytes.hpp"

namespace tumble::channel {

void ResumableStream::attach(Outlet* socket) {
    socket_ = socket;
    greeting_ = {};
    behind_ = 0;
}

bool ResumableStream::can_replay(std::uint64_t peer_received) const {
    return peer_received <= written_ && written_ - peer_received <= kept_.size();
}

void ResumableStream::replay(Outlet& socket, std::uint64_t peer_received, Bytes greeting) {
    assert(can_replay(peer_received));
    attach(&socket);
    confirm(peer_received);
    greeting_.append(greeting);
    behind_ = kept_.size();
}

void ResumableStream::confirm(std::uint64_t peer_received) {
    if (!can_replay(peer_received)) return;
    kept_.pop(kept_.size() - std::max<std::size_t>(written_ - peer_received, behind_));
}

std::size_t ResumableStream::write(Bytes bytes) {
    if (!stream_) return socket_ == nullptr ? bytes.size() : pass(bytes);
    if (!catch_up()) return 0;
    bytes = bytes.first(pass(bytes));
    written_ += bytes.size();
    if (max_kept_ > 0) {
        kept_.append(bytes);
        kept_.pop(kept_.size() - std::min(kept_.size(), max_kept_));
    }
    return bytes.size();
}

bool ResumableStream::catch_up() {
    if (socket_ == nullptr) return false;
    if (!greeting_.empty()) greeting_.pop(pass(greeting_.items()));
    if (greeting_.empty() && behind_ > 0) behind_ -= pass(kept_.items().last(behind_));
    return greeting_.empty() && behind_ == 0;
}

std::size_t ResumableStream::pass(Bytes bytes) {
    const std::size_t taken = socket_->write(bytes);
    progress_ += taken;
    return taken;
}

std::vector<std::uint8_t> framed(Bytes message) {
    std::vector<std::uint8_t> bytes(sizeof(std::uint32_t) + message.size());
    ByteWriter writer(bytes);
    writer.put(static_cast<std::uint32_t>(message.size()));
    writer.append(message);
    return bytes;
}

}  // namespace tumble::channel
