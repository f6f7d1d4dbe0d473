#include <limits>
#include <random>

#include <gmock/gmock.h>
#include <tumble/wire/session_generated.h>

#include "protocol/session/codec.hpp"
#include "protocol/session/histogram.hpp"
#include "tests/protocol/session/recorder.hpp"

namespace tumble::test {
namespace {

/// Encodes a payload, and views it through the code that flatc generates, as another client would.
template <class Table>
const Table& generated(Payload payload) {
    const Bytes bytes = encode({9, std::move(payload)});
    flatbuffers::Verifier verifier(bytes.data(), bytes.size());
    EXPECT_TRUE(wire::VerifyMessageBuffer(verifier));
    const wire::Message& message = *wire::GetMessage(bytes.data());
    EXPECT_EQ(message.request(), 9U);
    EXPECT_EQ(message.payload_type(), wire::Payload{wire::PayloadTraits<Table>::enum_value});
    return *static_cast<const Table*>(message.payload());
}

TEST(SessionMessage, SmallMessagesMatchTheSchema) {
    EXPECT_EQ(generated<wire::Hello>(Hello{1, "ann"}).name()->str(), "ann");
    EXPECT_EQ(generated<wire::Welcome>(Welcome{1, PlayerId{2}, 3}).timeout(), 3);
    EXPECT_EQ(generated<wire::Goodbye>(Goodbye{CloseReason::TooSlow}).reason(), wire::CloseReason::TooSlow);
    EXPECT_EQ(generated<wire::Ping>(Ping{4}).stamp(), 4U);
    EXPECT_EQ(generated<wire::Pong>(Pong{5}).stamp(), 5U);
    EXPECT_EQ(generated<wire::CreateWorld>(CreateWorld{"a", {.tick_rate = 30}}).settings()->tick_rate(), 30);
    EXPECT_EQ(generated<wire::WorldList>(WorldList{{{.players = 6}}}).worlds()->Get(0)->players(), 6U);
    EXPECT_FALSE(generated<wire::JoinWorld>(JoinWorld{"a", false}).events());
    EXPECT_EQ(generated<wire::Joined>(Joined{{.snapshot_rate = 7}}).world()->snapshot_rate(), 7);
    EXPECT_EQ(generated<wire::Command>(RunCommand{Despawn{BodyId{8}}}).action_as_Despawn()->body(), 8U);
    EXPECT_EQ(generated<wire::Changes>(Changes{.released = {BodyId{3}}}).released()->Get(0), 3U);
    const auto& statistics = generated<wire::Statistics>(Statistics{.tick_times = {1, 2}, .events_sent = 3});
    EXPECT_EQ(statistics.tick_times()->Get(1), 2U);
    EXPECT_EQ(statistics.events_sent(), 3U);
}

TEST(SessionMessage, OneListUsedManyTimesCannotMakeAMessageHuge) {
    const auto refusal = [](std::size_t uses) {
        flatbuffers::FlatBufferBuilder b;
        const auto hull = wire::CreateHull(b, b.CreateVectorOfStructs(std::vector<wire::Point>(1000)));
        const std::vector children(uses, wire::CreateCompoundChild(b, wire::Shape::Hull, hull.Union()));
        const auto compound = wire::CreateCompoundDirect(b, &children);
        const auto overlap = wire::CreateOverlap(b, wire::Shape::Compound, compound.Union());
        const auto command = wire::CreateCommand(b, wire::Action::Overlap, overlap.Union());
        wire::FinishMessageBuffer(b, wire::CreateMessage(b, 1, wire::Payload::Command, command.Union()));
        const auto message = decode({b.GetBufferPointer(), b.GetSize()}, Sender::Client);
        return message ? "" : message.error().error;
    };
    EXPECT_EQ(refusal(2), "");
    EXPECT_TRUE(refusal(100).ends_with("points: is used more often than the size of the message allows"));
}

TEST(SessionMessage, ASnapshotMatchesTheSchema) {
    const PlainState state = to_plain(BodyId{5}, {{1e5 + 1e-4, 2, 3}, {0, 0.6, 0, 0.8}, {4, 5, 6}, {7, 8, 9}, true});
    const auto& snapshot = generated<wire::Snapshot>(Snapshot{10, 11, 12, {state}, 13, 14, {15}, 16, {}, {17}, 18});
    EXPECT_EQ(std::tuple(snapshot.teleports()->Get(0), snapshot.input_teleported()), std::tuple(17, 18));
    EXPECT_EQ(std::tuple(snapshot.tick(), snapshot.join(), snapshot.parts()), std::tuple(10, 11, 12));
    EXPECT_EQ(std::tuple(snapshot.roster(), *snapshot.checksum()), std::tuple(13, 14));
    EXPECT_EQ(std::tuple(snapshot.packed()->Get(0), snapshot.packed_sum()), std::tuple(15, 16));
    const wire::PlainState& seen = *snapshot.states()->Get(0);
    EXPECT_EQ(std::tuple(seen.id(), seen.x(), seen.z(), seen.qy(), seen.qw()),
              std::tuple(5, 1e5 + 1e-4, 3, 0.6F, 0.8F));
    EXPECT_EQ(std::tuple(seen.vx(), seen.wz(), seen.asleep()), std::tuple(4, 9, true));
}

TEST(SessionMessage, IsReadAtAnyAlignment) {
    for (std::size_t shift = 0; shift < 8; ++shift) {
        Blob bytes = blob(encode({1, Ping{0x0102030405060708}}));
        bytes.insert(bytes.begin(), shift, 0);
        EXPECT_EQ(std::get<Ping>(decode(Bytes(bytes).subspan(shift), Sender::Client)->payload).stamp,
                  0x0102030405060708U);
    }
}

TEST(SessionMessage, IsReadWhenItWasBuiltWithItsSizePrefix) {
    flatbuffers::FlatBufferBuilder builder;
    const auto ping = wire::CreatePing(builder, 5).Union();
    wire::FinishSizePrefixedMessageBuffer(builder, wire::CreateMessage(builder, 3, wire::Payload::Ping, ping));
    const Bytes framed(builder.GetBufferPointer(), builder.GetSize());
    EXPECT_EQ(std::get<Ping>(decode(framed.subspan(4), Sender::Client).value().payload).stamp, 5U);
}

TEST(SessionMessage, ARefusalNamesTheFieldAndTheRequest) {
    const Impulse impulse{.body = "ball", .impulse = {0, std::numeric_limits<double>::quiet_NaN(), 0}};
    const BadMessage nan = decode(encode({7, RunCommand{impulse}}), Sender::Client).error();
    EXPECT_EQ(nan.request, 7U);
    EXPECT_EQ(nan.error, "impulse: must not be NaN");
    EXPECT_THAT(decode(encode({1, Changes{}}), Sender::Client).error().error, testing::HasSubstr("Changes"));
    EXPECT_THAT(decode({}, Sender::Client).error().error, testing::HasSubstr("not a valid FlatBuffer"));
}

TEST(SessionMessage, ATypeFromALaterVersionIsToldFromDamage) {
    flatbuffers::FlatBufferBuilder builder;
    const auto payload = wire::CreatePing(builder, 1).Union();
    wire::FinishMessageBuffer(builder, wire::CreateMessage(builder, 3, wire::Payload{200}, payload));
    EXPECT_TRUE(decode({builder.GetBufferPointer(), builder.GetSize()}, Sender::Server).error().unknown_type);
}

TEST(SessionMessage, DamagedBytesAreReadOrRefusedWithAReason) {
    const Blob whole = blob(encode({1, RunCommand{Spawn{{.name = "ball", .shape = Box{{1, 2, 3}}, .mass = 4}}}}));
    std::minstd_rand random(1);
    int refused = 0;
    for (int round = 0; round < 20'000; ++round) {
        Blob bytes = whole;
        for (int i = 0; i < 2; ++i) bytes[random() % bytes.size()] = static_cast<std::uint8_t>(random());
        const auto message = decode(bytes, Sender::Client);
        if (!message && !message.error().error.empty()) ++refused;
    }
    EXPECT_GT(refused, 5000);
}

TEST(Histogram, QuantilesAreRightToWithinABin) {
    Histogram times;
    times.add(10s);
    const Histogram earlier = times;
    for (int ms = 1; ms <= 1000; ++ms) times.add(std::chrono::milliseconds(ms));
    EXPECT_NEAR(to_seconds(times.since(earlier).quantile(0.5)), 0.5, 0.5 * 0.044);
    EXPECT_NEAR(to_seconds(times.since(earlier).quantile(1)), 1, 0.044);
    EXPECT_NEAR(to_seconds(times.quantile(1)), 10, 0.44);
    EXPECT_EQ(Histogram{}.quantile(0.99), Duration{});
}

}  // namespace
}  // namespace tumble::test
