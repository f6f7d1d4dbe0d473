#include <algorithm>
#include <cstring>

#include <gmock/gmock.h>

#include "protocol/channel/connection.hpp"
#include "protocol/channel/packet.hpp"
#include "sdk/core/delay_line.hpp"
#include "tests/protocol/session/recorder.hpp"

namespace tumble::test {
namespace {

/// A message of that size which holds its own number, and whether it is reliable.
Blob numbered(std::uint32_t number, bool reliable, std::size_t size = 5) {
    Blob message(size);
    for (std::size_t i = 0; i < size; ++i) message[i] = static_cast<std::uint8_t>(i * 31 + number);
    std::memcpy(message.data(), &number, sizeof number);
    message[4] = reliable ? 1 : 0;
    return message;
}

/// Two connections over a simulated link. `far` checks that it gets numbered() messages in order.
class ChannelPair {
public:
    explicit ChannelPair(const LinkConditions& link, const channel::Settings& settings = {})
        : near(*this, link, settings, 1), far(*this, link, settings, 2) {}

    struct End final : Outlet {
        End(const ChannelPair& pair, const LinkConditions& link, const channel::Settings& settings, int seed)
            : now(pair.now),
              link_out(Transport::Udp, link, seed),
              connection(channel::make_connection(Transport::Udp, *this, settings)) {}

        std::size_t write(Bytes bytes) override {
            EXPECT_LE(bytes.size(), 1200U);
            link_out.push(bytes, now);
            sent += bytes.size();
            return bytes.size();
        }

        const Time& now;
        DelayLine link_out;
        std::unique_ptr<channel::Connection> connection;
        std::size_t sent = 0;
    };

    void send_latest(std::uint32_t number) {
        ASSERT_GT(near.connection->begin_edition(now).message, 0U);
        near.connection->send_latest(numbered(number, false), now);
    }

    void run(Duration duration) {
        for (const Time end = now + duration; now < end; now += 1ms) {
            carry(near, far);
            carry(far, near);
        }
    }

    Time now;
    End near;
    End far;
    std::uint32_t reliable_count = 0;
    std::uint32_t latest_count = 0;
    std::uint32_t newest_latest = 0;

private:
    void carry(End& from, End& to) {
        from.connection->flush(now);
        from.link_out.deliver(now, [&](Bytes bytes) {
            ASSERT_TRUE(to.connection->receive(bytes, now, [&](Bytes message) { check(message); }));
            to.connection->flush(now);
        });
    }

    void check(Bytes message) {
        if (message[4] != 0) {
            ASSERT_EQ(blob(message), numbered(reliable_count++, true, message.size()));
            return;
        }
        const std::uint32_t before = newest_latest;
        std::memcpy(&newest_latest, message.data(), sizeof newest_latest);
        ASSERT_GE(newest_latest, before);
        ++latest_count;
    }
};

TEST(Channel, APacketIsLaidOutAsTheProtocolSays) {
    const std::vector<std::uint8_t> segment{'s', 't'}, latest{'l'};
    const std::vector<std::uint8_t> bytes{3, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 2, 0, 's', 't', 13, 14, 'l'};
    const channel::Packet packet{0x0201, 0x0403, 0x0807'0605, 0x0C0B'0A09, segment, 0x0E0D, latest};
    channel::Packet::Buffer buffer;
    EXPECT_THAT(packet.write(buffer), testing::ElementsAreArray(bytes));
    EXPECT_THAT(channel::Packet::read(bytes).value().write(buffer), testing::ElementsAreArray(bytes));
}

TEST(Channel, CountersWrap) {
    for (const std::uint32_t first : {0U, ~0U - 10}) {
        ChannelPair pair({.round_trip = 100ms, .jitter = 100ms, .loss = 0.05, .duplicates = 0.02},
                         {.first_counter = first});
        for (std::uint32_t number = 0; number < 200'000; ++number) {
            pair.near.connection->send(numbered(number, true));
            pair.send_latest(number);
            pair.run(16ms);
        }
        pair.run(5s);
        EXPECT_EQ(pair.reliable_count, 200'000U);
        EXPECT_GT(pair.latest_count, 50'000U) << "the rest were lost or overtaken";
        EXPECT_GT(pair.newest_latest, 199'990U);
        EXPECT_EQ(pair.near.connection->backlog(), 0U);
    }
}

TEST(Channel, AReliableMessageArrivesPromptlyAfterALongQuiet) {
    ChannelPair pair({.round_trip = 100ms});
    std::uint32_t sent = 0;
    for (const int quiet : {32'767, 32'768, 40'000, 65'536}) {
        for (int i = 0; i < quiet; ++i) {
            pair.send_latest(0);
            pair.run(2ms);
        }
        pair.near.connection->send(numbered(sent++, true));
        pair.run(52ms);
        EXPECT_EQ(pair.reliable_count, sent);
    }
}

TEST(Channel, MessagesOfAnySizeFitASmallPath) {
    for (const double loss : {0.0, 0.02}) {
        ChannelPair pair({.round_trip = 100ms, .loss = loss});
        for (std::uint32_t number = 0; number <= 200; ++number) {
            pair.near.connection->send(numbered(number, true, 1100 + number));
            pair.send_latest(number);
            pair.run(5ms);
        }
        pair.near.connection->send(numbered(201, true, 64 << 10));
        pair.run(2s);
        EXPECT_EQ(pair.reliable_count, 202U);
    }
}

TEST(Channel, ALargeTransferKeepsItsPaceThroughLoss) {
    ChannelPair pair({.round_trip = 200ms, .loss = 0.02}, {.bytes_per_second = 1e6});
    for (std::uint32_t number = 0; number < 3; ++number) pair.near.connection->send(numbered(number, true, 1'000'000));
    pair.run(1s);
    EXPECT_LE(pair.near.sent, 1'102'000U);
    pair.run(4s);
    EXPECT_EQ(pair.reliable_count, 3U);
    EXPECT_LT(pair.near.sent, 3'200'000U) << "little is resent needlessly";
}

TEST(Channel, NothingIsRepeatedOnACleanLink) {
    ChannelPair pair({.round_trip = 60ms});
    for (std::uint32_t number = 0; number < 100; ++number) {
        pair.near.connection->send(numbered(number, true, 50));
        pair.run(50ms);
    }
    EXPECT_EQ(pair.near.sent, 100 * (channel::Packet::header_size + 6 + 4 + 50));
}

TEST(Channel, HeavyLossSeldomCostsASmallMessageARoundTripThoughSnapshotsFillTheBudget) {
    constexpr double budget = 32'000;
    ChannelPair pair({.round_trip = 300ms, .loss = 0.3});
    pair.near.connection->set_budget(budget, 33ms);
    constexpr std::uint32_t turns = 6000;
    std::uint32_t late = 0;
    for (std::uint32_t turn = 0; turn < turns; ++turn) {
        if (turn % 3 == 0) pair.near.connection->send(numbered(turn / 3, true, 60));
        const channel::EditionRoom room = pair.near.connection->begin_edition(pair.now);
        if (room.total > room.overhead + 5)
            pair.near.connection->send_latest(numbered(turn, false, std::min(room.total - room.overhead, room.message)),
                                              pair.now);
        pair.run(33ms);
        // A message that was resent only once its loss was known would take 450 ms.
        if (turn % 3 == 0 && pair.reliable_count + 3 < turn / 3) ++late;
    }
    EXPECT_LT(late, turns / 3 / 20) << "without copies, at least the 30% that are lost would be";
    EXPECT_LT(static_cast<double>(pair.near.sent), budget * turns * 0.033);
}

TEST(Channel, OnlyADeliveredLatestMessageIsReportedDelivered) {
    Recorder out;
    Recorder back;
    const auto sender = channel::make_connection(Transport::Udp, out, {});
    const auto receiver = channel::make_connection(Transport::Udp, back, {});
    const Time now;
    sender->begin_edition(now);
    const channel::Receipt stale = sender->send_latest(Blob{1}, now);
    sender->begin_edition(now);
    const channel::Receipt first = sender->send_latest(Blob{2}, now);
    const channel::Receipt second = sender->send_latest(Blob{3}, now);

    Blob delivered;
    for (const int index : {2, 0, 1, 2}) {
        ASSERT_TRUE(
            receiver->receive(out.written[index], now, [&](Bytes message) { delivered.push_back(message[0]); }));
    }
    EXPECT_EQ(delivered, (Blob{3, 2}));

    receiver->flush(now + 25ms);
    ASSERT_TRUE(sender->receive(back.written.at(0), now + 25ms, {}));
    EXPECT_EQ(sender->fate(first, now + 25ms), channel::Fate::Delivered);
    EXPECT_EQ(sender->fate(second, now + 25ms), channel::Fate::Delivered);
    EXPECT_EQ(sender->fate(stale, now + 25ms), channel::Fate::InFlight);
    EXPECT_EQ(sender->fate(stale, now + 3s), channel::Fate::Lost);
}

TEST(Channel, APeerCannotMakeAReceiverHoldMoreThanTheWindow) {
    Recorder out;
    const auto receiver = channel::make_connection(Transport::Udp, out, {});
    const Blob segment(1000);
    channel::Packet::Buffer buffer;
    std::uint16_t count = 1;
    while (receiver->receive(channel::Packet{.sequence = count, .offset = count, .segment = segment}.write(buffer), {},
                             {})) {
        ASSERT_LE(count++, 512);
    }
    EXPECT_EQ(count, 513);
    EXPECT_FALSE(receiver->receive(Blob{1, 0, 0}, {}, {})) << "cut short";
}

TEST(Channel, AStreamIsReadAByteAtATimeAndRefusesAnOversizedMessageByItsPrefix) {
    Recorder out;
    const auto stream = channel::make_connection(Transport::Tcp, out, {.max_message_size = 3});
    stream->send(Blob{7, 8, 9});
    stream->flush({});
    ASSERT_EQ(out.written.at(0), (Blob{3, 0, 0, 0, 7, 8, 9}));

    std::vector<Blob> messages;
    for (const std::uint8_t byte : out.written[0]) {
        ASSERT_TRUE(stream->receive(Blob{byte}, {}, [&](Bytes message) { messages.push_back(blob(message)); }));
    }
    EXPECT_EQ(messages, std::vector<Blob>(1, {7, 8, 9}));
    EXPECT_THAT(stream->receive(Blob{4, 0, 0, 0}, {}, {}).error().message, testing::HasSubstr("limit of 3"));
}

}  // namespace
}  // namespace tumble::test
