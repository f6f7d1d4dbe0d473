#include "protocol/netcode/client.hpp"

namespace tumble::netcode {

Client::Client(ConnectToken token, Outlet& socket, Time now, std::uint64_t first_sequence)
    : token_(std::move(token)),
      socket_(socket),
      sender_(token_.terms.client_to_server, first_sequence),
      silence_(now),
      next_handshake_(now) {}

Bytes Client::receive(PacketBuffer& buffer, Bytes datagram, Time now) {
    if (ended()) return {};
    const std::optional<OpenedPacket> packet = read_packet(buffer, datagram, token_.terms.server_to_client, window_);
    if (!packet) return {};

    if (packet->type == PacketType::Denied && state_ != State::Connected) {
        state_ = State::Denied;
    } else if (packet->type == PacketType::Challenge && state_ == State::Requesting) {
        std::ranges::copy(packet->data, challenge_.begin());
        state_ = State::Responding;
        silence_.reset(now);
        send_handshake(now);
    } else if (packet->type == PacketType::KeepAlive && state_ != State::Requesting) {
        std::ranges::copy(packet->data, keep_alive_.begin());
        state_ = State::Connected;
        ++heard_;
        silence_.reset(now);
    } else if (packet->type == PacketType::Payload && state_ == State::Connected) {
        silence_.reset(now);
        ++heard_;
        return packet->data;
    } else if (packet->type == PacketType::Disconnect && state_ == State::Connected) {
        state_ = State::Disconnected;
    }
    return {};
}

std::size_t Client::write(Bytes payload) {
    if (state_ == State::Connected) send(PacketType::Payload, payload);
    return payload.size();
}

void Client::update(Time now, Duration stall) {
    if (ended()) return;
    const std::chrono::seconds timeout(token_.terms.timeout_seconds);
    if (timeout.count() >= 0 && silence_.exceeds(timeout, now, stall)) {
        state_ = State::TimedOut;
    } else if (state_ != State::Connected) {
        if (now >= next_handshake_) send_handshake(now);
    } else if (sender_.quiet(now)) {
        send(PacketType::KeepAlive, keep_alive_);
    }
}

void Client::disconnect() {
    if (ended()) return;
    for (int i = 0; i < disconnect_copies && state_ != State::Requesting; ++i) send(PacketType::Disconnect);
    state_ = State::Disconnected;
}

void Client::send(PacketType type, Bytes data) {
    PacketBuffer buffer;
    socket_.write(sender_.write(buffer, type, data));
}

void Client::send_handshake(Time now) {
    next_handshake_ = now + send_interval;
    if (state_ == State::Responding) {
        send(PacketType::Response, challenge_);
    } else {
        PacketBuffer buffer;
        socket_.write(write_request(buffer, token_.sealed));
    }
}

}  // namespace tumble::netcode
