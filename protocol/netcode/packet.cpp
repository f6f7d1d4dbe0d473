#include "protocol/netcode/packet.hpp"

#include <utility>

#include <sodium.h>

#include "protocol/channel/bytes.hpp"

namespace tumble::netcode {
namespace {

using ChallengeText = std::array<std::uint8_t, sizeof(ChallengeData) - sizeof(std::uint64_t) - mac_size>;

/// Four zero bytes and then the sequence, as the standard's errata spell out.
auto nonce_of(std::uint64_t sequence) {
    std::array<std::uint8_t, crypto_aead_chacha20poly1305_ietf_NPUBBYTES> nonce;
    ByteWriter(nonce).put(std::uint32_t{0}, sequence);
    return nonce;
}

/// `out` gets mac_size more bytes than `text` has.
void encrypt(std::uint8_t* out, Bytes text, Bytes associated, std::uint64_t sequence, const Key& key) {
    crypto_aead_chacha20poly1305_ietf_encrypt(out, nullptr, text.data(), text.size(), associated.data(),
                                              associated.size(), nullptr, nonce_of(sequence).data(), key.data());
}

bool decrypt(std::uint8_t* out, Bytes sealed, Bytes associated, std::uint64_t sequence, const Key& key) {
    return crypto_aead_chacha20poly1305_ietf_decrypt(out, nullptr, nullptr, sealed.data(), sealed.size(),
                                                     associated.data(), associated.size(), nonce_of(sequence).data(),
                                                     key.data()) == 0;
}

auto packet_associated_data(std::uint8_t prefix) {
    std::array<std::uint8_t, sizeof version_info + sizeof protocol_id + sizeof prefix> data;
    ByteWriter(data).put(version_info, protocol_id, prefix);
    return data;
}

bool has_right_size(PacketType type, std::size_t size) {
    switch (type) {
        case PacketType::Denied:
        case PacketType::Disconnect: return size == 0;
        case PacketType::Challenge:
        case PacketType::Response: return size == sizeof(ChallengeData);
        case PacketType::KeepAlive: return size == 8;
        case PacketType::Payload: return size >= 1 && size <= max_payload_size;
        default: return false;
    }
}

std::size_t size_of_sequence(std::uint64_t sequence) { return (std::bit_width(sequence | 1) + 7) / 8; }

/// Handshake packets are resent with new sequences, and need no window.
bool is_guarded(PacketType type) { return type >= PacketType::KeepAlive; }

}  // namespace

bool ReplayWindow::has_seen(std::uint64_t sequence) const {
    return sequence <= newest_ && (newest_ - sequence >= seen_.size() || seen_[newest_ - sequence]);
}

void ReplayWindow::mark(std::uint64_t sequence) {
    if (sequence > newest_) {
        seen_ <<= std::min<std::uint64_t>(sequence - newest_, seen_.size());
        newest_ = sequence;
    }
    seen_.set(newest_ - sequence);
}

Bytes write_request(PacketBuffer& buffer, const SealedToken& token) {
    ByteWriter writer(buffer);
    writer.put(PacketType::Request, version_info, protocol_id, token.expires, token.nonce, token.data);
    return writer.written();
}

std::optional<SealedToken> read_request(Bytes packet) {
    ByteReader reader(packet);
    if (packet.size() != request_size || reader.get<PacketType>() != PacketType::Request ||
        reader.get<std::array<char, 13>>() != version_info || reader.get<std::uint64_t>() != protocol_id) {
        return {};
    }
    SealedToken token;
    reader.read(token.expires, token.nonce, token.data);
    return token;
}

Bytes write_packet(PacketBuffer& buffer, PacketType type, std::uint64_t sequence, Bytes data, const Key& key) {
    assert(has_right_size(type, data.size()));
    const std::size_t sequence_size = size_of_sequence(sequence);
    buffer[0] = static_cast<std::uint8_t>(sequence_size << 4 | static_cast<std::size_t>(type));
    std::memcpy(&buffer[1], &sequence, sequence_size);
    encrypt(&buffer[1 + sequence_size], data, packet_associated_data(buffer[0]), sequence, key);
    return {buffer.data(), 1 + sequence_size + data.size() + mac_size};
}

std::size_t UnsealedPacket::header_size() const { return 1 + size_of_sequence(sequence); }

std::optional<OpenedPacket> open_packet(PacketBuffer& buffer, Bytes packet, const Key& key,
                                        const ReplayWindow& window) {
    ByteReader reader(packet);
    const auto prefix = reader.get<std::uint8_t>();
    const auto type = static_cast<PacketType>(prefix & 0xF);
    const Bytes sequence_bytes = reader.take(prefix >> 4);
    const Bytes sealed = reader.rest();
    if (sequence_bytes.empty() || sequence_bytes.size() > 8 || sealed.size() < mac_size) return {};
    const std::size_t size = sealed.size() - mac_size;
    if (!has_right_size(type, size)) return {};

    std::uint64_t sequence = 0;
    std::memcpy(&sequence, sequence_bytes.data(), sequence_bytes.size());
    if (is_guarded(type) && window.has_seen(sequence)) return {};
    if (!decrypt(buffer.data(), sealed, packet_associated_data(prefix), sequence, key)) return {};
    return OpenedPacket{type, {buffer.data(), size}, sequence};
}

std::optional<OpenedPacket> read_packet(PacketBuffer& buffer, Bytes packet, const Key& key, ReplayWindow& window) {
    const std::optional<OpenedPacket> opened = open_packet(buffer, packet, key, window);
    if (opened && is_guarded(opened->type)) window.mark(opened->sequence);
    return opened;
}

ChallengeData seal_challenge(const ChallengeToken& token, std::uint64_t sequence, const Key& key) {
    ChallengeText text{};
    ByteWriter(text).put(token.client_id, token.user_data);
    ChallengeData data;
    ByteWriter(data).put(sequence);
    encrypt(&data[sizeof sequence], text, {}, sequence, key);
    return data;
}

std::optional<ChallengeToken> open_challenge(Bytes data, const Key& key) {
    assert(data.size() == sizeof(ChallengeData));
    ByteReader reader(data);
    const auto sequence = reader.get<std::uint64_t>();
    ChallengeText text;
    if (!decrypt(text.data(), reader.rest(), {}, sequence, key)) return {};
    ChallengeToken token;
    ByteReader(text).read(token.client_id, token.user_data);
    return token;
}

bool PacketSender::quiet(Time now) {
    if (std::exchange(checked_sequence_, sequence_) != sequence_) quiet_from_ = now + send_interval;
    return now >= quiet_from_;
}

}  // namespace tumble::netcode
