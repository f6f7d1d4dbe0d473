#include "protocol/channel/connection.hpp"

#include "protocol/channel/bytes.hpp"
#include "protocol/channel/datagram_connection.hpp"
#include "protocol/channel/prefetch.hpp"

namespace tumble::channel {
namespace {

constexpr double no_budget = 1e10;
constexpr double least_burst_seconds = 0.1;

/// Editions are worth little to a peer that lacks this much of the stream: they tell of bodies that it does not know.
constexpr double tolerated_lag_seconds = 0.5;

/// A stream's reliable bytes are not paced, so a large transfer could otherwise slow snapshots long after it.
constexpr double max_debt_seconds = 0.25;
constexpr double least_max_debt = 4096;

/// Over a transport that is itself reliable, latest-only means skipping editions while it is backed up.
class StreamConnection final : public Connection {
public:
    StreamConnection(Outlet& outlet, const Settings& settings) : Connection(settings), outlet_(outlet) {}

    SendWindow window(Time now) override {
        SendWindow window = paced_window(now);
        window.max_edition = blocked_ ? 0 : max_edition_size;
        window.max_message = max_part_size;
        window.overhead = sizeof(std::uint32_t);
        return window;
    }

    Receipt send_latest(Bytes message, Time /*now*/) override {
        send(message);
        return 0;
    }

    [[nodiscard]] Fate fate(Receipt /*receipt*/, Time /*now*/) const override { return Fate::Delivered; }

    Result<void> receive(Bytes bytes, Time /*now*/, const Handler& handler) override {
        return read_stream(bytes, handler);
    }

    void flush(Time /*now*/) override {
        const std::size_t written = backlog() > 0 ? outlet_.write(outgoing()) : 0;
        mark_delivered(written);
        spend(written);
        blocked_ = backlog() > 0;
    }

private:
    static constexpr std::size_t max_part_size = std::size_t{64} << 10;
    static constexpr std::size_t max_edition_size = std::size_t{256} << 10;

    Outlet& outlet_;
    bool blocked_ = false;
};

}  // namespace

EditionRoom SendWindow::edition_room() const {
    const auto waiting = static_cast<double>(unsent);
    const bool far_behind = waiting > rate * tolerated_lag_seconds;
    const double share = rate * edition_seconds / (far_behind ? 8 : 2);
    // The edition's share may overdraw, which holds the stream back in turn. Deep in debt, both wait.
    const double total = credit < -2 * share ? 0 : std::max(credit - waiting, share);
    return {.total = std::min(static_cast<std::size_t>(total), max_edition),
            .first_message = shared_datagram ? *shared_datagram - std::min(unsent, *shared_datagram) : max_message,
            .message = max_message,
            .overhead = overhead};
}

Connection::Connection(const Settings& settings)
    : max_message_size_(settings.max_message_size),
      budget_(settings.bytes_per_second > 0 ? settings.bytes_per_second : no_budget),
      burst_seconds_(least_burst_seconds) {}

void Connection::set_budget(double bytes_per_second, Duration interval) {
    budget_ = bytes_per_second;
    edition_seconds_ = to_seconds(interval);
    burst_seconds_ = std::max(least_burst_seconds, 1.5 * edition_seconds_);
}

void Connection::spend(std::size_t bytes) {
    pacer_.spend(bytes);
    pacer_.forgive_beyond(std::max(rate() * std::max(max_debt_seconds, edition_seconds_), least_max_debt));
}

void Connection::prefetch_members() const { prefetch(this, DatagramConnection::members_size()); }

void Connection::prefetch_buffers() const { prefetch(outgoing().data()); }

void Connection::send(Bytes message) {
    if (outgoing_.empty() && on_backlog) on_backlog();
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
