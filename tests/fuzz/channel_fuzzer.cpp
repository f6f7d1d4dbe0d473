// Two ends of a channel, with the fuzzer as the network between them and, if it chooses, as a forger.
#include "protocol/channel/connection.hpp"
#include "tests/fuzz/fuzzing.hpp"

namespace tumble::fuzz {
namespace {

constexpr std::size_t largest_message = 4096;

/// Reliable messages are filled with their number, and latest-only ones with this.
constexpr std::uint8_t latest_filling = 0xFF;

struct End {
    End(Transport transport, const channel::Settings& settings)
        : connection(channel::make_connection(transport, wire, settings)) {}

    void receive(Bytes bytes, Time now, bool honest) {
        if (broken) return;
        broken = !connection->receive(bytes, now, [&](Bytes message) {
            require(message.size() <= largest_message, "no message is over the limit");
            if (!honest || message[0] == latest_filling) return;
            require(message.back() == received++ % latest_filling, "reliable messages come once each, in order");
        });
        require(!honest || !broken, "loss, duplicates and reordering break no connection");
    }

    PacketQueue wire;
    std::unique_ptr<channel::Connection> connection;
    unsigned sent = 0;
    unsigned received = 0;
    bool broken = false;
};

}  // namespace

void run(Bytes bytes) {
    FuzzedDataProvider input(bytes.data(), bytes.size());
    const Transport transport = input.ConsumeBool() ? Transport::Tcp : Transport::Udp;
    const channel::Settings settings{largest_message, 100'000, input.ConsumeIntegral<std::uint32_t>()};
    std::array ends{End(transport, settings), End(transport, settings)};
    bool honest = transport == Transport::Udp;
    for (Time now; input.remaining_bytes() > 0;) {
        const std::size_t side = input.ConsumeBool() ? 1 : 0;
        End& end = ends[side];
        PacketQueue& incoming = ends[1 - side].wire;
        const int move = input.ConsumeIntegralInRange(0, 5);
        if (move == 0) {
            const auto size = input.ConsumeIntegralInRange<std::size_t>(1, largest_message);
            end.connection->send(Buffer(size, static_cast<std::uint8_t>(end.sent++ % latest_filling)));
        } else if (move == 1) {
            if (end.connection->begin_edition(now).total > 100)
                end.connection->send_latest(Buffer(50, latest_filling), now);
        } else if (move == 2) {
            now += std::chrono::milliseconds(input.ConsumeIntegral<std::uint8_t>());
        } else if (Buffer packet = move == 3 ? some_bytes(input, 1200) : incoming.pick(input); !packet.empty()) {
            if (move == 4) corrupt(packet, input);
            honest = honest && move == 5;
            end.receive(packet, now, honest);
        }
        end.connection->flush(now);
    }
}

}  // namespace tumble::fuzz
