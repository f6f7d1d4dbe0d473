#include "tumble/protocol/channel/connection.hpp"

#include "tumble/protocol/channel/bytes.hpp"
#include "tumble/protocol/channel/datagram_connection.hpp"

namespace tumble::channel {
namespace {

/// Over a transport that is itself reliable, latest-only means skipping editions while it is backed up.
class StreamConnection final : public Connection {
public:
    StreamConnection(Outlet& outlet, const Settings& settings) : Connection(settings), outlet_(outlet) {}

    std::size_t begin_edition(Time /*now*/) override { return blocked_ ? 0 : max_edition_size; }
    [[nodiscard]] std::size_t max_latest_size() const override { return max_part_size; }

    Receipt send_latest(Bytes message, Time /*now*/) override {
        send(message);
        return 0;
    }

    [[nodiscard]] Fate fate(Receipt /*receipt*/, Time /*now*/) const override { return Fate::Delivered; }

    Result<void> receive(Bytes bytes, Time /*now*/, const Handler& handler) override {
        return read_stream(bytes, handler);
    }

    void flush(Time /*now*/) override {
        if (backlog() > 0) mark_delivered(outlet_.write(outgoing()));
        blocked_ = backlog() > 0;
    }

private:
    static constexpr std::size_t max_part_size = std::size_t{64} << 10;
    static constexpr std::size_t max_edition_size = std::size_t{256} << 10;

    Outlet& outlet_;
    bool blocked_ = false;
};

}  // namespace

void Connection::send(Bytes message) {
    outgoing_.append(std::bit_cast<std::array<std::uint8_t, 4>>(static_cast<std::uint32_t>(message.size())));
    outgoing_.append(message);
}

void Connection::mark_delivered(std::size_t count) {
    outgoing_.pop(count);
    delivered_ += count;
}

Result<void> Connection::read_stream(Bytes bytes, const Handler& handler) {
    incoming_.append(bytes);
    while (true) {
        ByteReader reader(incoming_.items());
        const auto size = reader.get<std::uint32_t>();
        if (size > max_message_size_) {
            return fail("a message of " + std::to_string(size) + " bytes is over the limit of " +
                        std::to_string(max_message_size_));
        }
        const Bytes message = reader.take(size);
        if (!reader.ok()) return {};
        handler(message);
        incoming_.pop(sizeof size + size);
    }
}

std::unique_ptr<Connection> make_connection(Transport transport, Outlet& outlet, const Settings& settings) {
    if (transport == Transport::Udp) return std::make_unique<DatagramConnection>(outlet, settings);
    return std::make_unique<StreamConnection>(outlet, settings);
}

}  // namespace tumble::channel
