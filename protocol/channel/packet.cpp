#include "protocol/channel/packet.hpp"

#include "protocol/channel/bytes.hpp"

namespace tumble::channel {
namespace {

constexpr std::uint8_t has_segment = 1;
constexpr std::uint8_t has_latest = 2;

}  // namespace

Bytes Packet::write(Buffer& buffer) const {
    ByteWriter writer(buffer);
    const auto flags =
        static_cast<std::uint8_t>((segment.empty() ? 0 : has_segment) | (latest.empty() ? 0 : has_latest));
    writer.put(flags, sequence, ack, ack_bits);
    if (!segment.empty()) {
        writer.put(offset, static_cast<std::uint16_t>(segment.size()));
        writer.append(segment);
    }
    if (!latest.empty()) {
        writer.put(edition);
        writer.append(latest);
    }
    return writer.written();
}

std::optional<Packet> Packet::read(Bytes bytes) {
    ByteReader reader(bytes);
    Packet packet;
    const auto flags = reader.get<std::uint8_t>();
    reader.read(packet.sequence, packet.ack, packet.ack_bits);
    if ((flags & has_segment) != 0) {
        reader.read(packet.offset);
        packet.segment = reader.take(reader.get<std::uint16_t>());
    }
    if ((flags & has_latest) != 0) {
        reader.read(packet.edition);
        packet.latest = reader.take(reader.rest().size());
    }
    if (!reader.ok() || !reader.rest().empty() || flags > (has_segment | has_latest)) return {};
    return packet;
}

}  // namespace tumble::channel
