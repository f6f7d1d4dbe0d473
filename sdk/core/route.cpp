#include "sdk/core/route.hpp"

namespace tumble {

Route::Route(Sockets& sockets, SocketId id, const netcode::Address& server, ClientCounters& counters)
    : socket_(sockets, id, counters) {
    sockets.open(id, server);
}

Route::~Route() { socket_.sockets.close(id()); }

void Route::start_netcode(netcode::ConnectToken token, std::uint64_t earlier_uses, Time now) {
    token.terms.timeout_seconds = -1;
    // One token may be shown to several servers, and its nonces must not repeat.
    netcode_.emplace(std::move(token), socket_, now, earlier_uses << 40);
}

Route::State Route::state() const {
    switch (netcode_ ? netcode_->state() : netcode::Client::State::Connected) {
        case netcode::Client::State::Connected: return State::Open;
        case netcode::Client::State::Denied: return State::Denied;
        case netcode::Client::State::Disconnected: return State::Disconnected;
        default: return State::Opening;
    }
}

std::optional<Bytes> Route::receive(netcode::PacketBuffer& buffer, Bytes bytes, Time now) {
    if (!netcode_) return bytes;
    const std::uint64_t before = netcode_->packets_heard();
    const Bytes payload = netcode_->receive(buffer, bytes, now);
    return netcode_->packets_heard() > before ? std::optional(payload) : std::nullopt;
}

void Route::update(Time now) {
    if (netcode_) netcode_->update(now, {});
}

void Route::disconnect() {
    if (netcode_) netcode_->disconnect();
}

std::size_t Route::RawSocket::write(Bytes bytes) {
    const std::size_t taken = sockets.write(id, bytes);
    counters.bytes_sent += taken;
    used = used || taken > 0;
    return taken;
}

}  // namespace tumble
