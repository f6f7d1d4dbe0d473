#include "protocol/session/codec.hpp"

#include <cmath>
#include <random>

#include <gtest/gtest.h>

#include "tests/protocol/format/samples.hpp"
#include "tumble/wire/session_generated.h"

namespace tumble {
namespace {

using flatbuffers::FlatBufferBuilder;

Result<Command> command_in(Bytes bytes) {
    const auto message = decode(bytes, Sender::Client);
    if (!message) return fail(message.error().error);
    const auto* run = std::get_if<RunCommand>(&message->payload);
    return run != nullptr ? Result<Command>(run->action) : fail("another payload");
}

Result<Command> over_the_wire(const Command& command) { return command_in(encode({.payload = RunCommand{command}})); }

template <class Answer>
Answer from_the_server(const Answer& answer) {
    return std::get<Answer>(decode(encode({.payload = answer}), Sender::Server).value().payload);
}

/// Reads an action that flatc's generated code has written.
template <class Table>
Result<Command> generated_command(FlatBufferBuilder& builder, wire::Action type, flatbuffers::Offset<Table> action) {
    const auto command = wire::CreateCommand(builder, type, action.Union());
    wire::FinishMessageBuffer(builder, wire::CreateMessage(builder, 1, wire::Payload::Command, command.Union()));
    return command_in({builder.GetBufferPointer(), builder.GetSize()});
}

std::string wire_refusal(const Command& command) { return over_the_wire(command).error().message; }

template <class Table>
std::string wire_refusal(FlatBufferBuilder& builder, wire::Action type, flatbuffers::Offset<Table> action) {
    const Result<Command> command = generated_command(builder, type, action);
    return command ? "accepted" : command.error().message;
}

TEST(Codec, MessagesSurviveTheWire) {
    for (const Command& command : sample_commands()) EXPECT_EQ(over_the_wire(command), command);
    const Changes changes{
        .spawned = {{BodyId{7}, "a", Sphere{1}, Motion::Static, PlayerId{3}, 2, true}},
        .events = {{1ULL << 40, EventKind::TriggerExit, BodyId{1}, BodyId{2}, {1, 2, 3}, {0, 1, 0}, 4, 5}}};
    EXPECT_EQ(from_the_server(changes).spawned, changes.spawned);
    EXPECT_EQ(from_the_server(changes).events, changes.events);
    const CommandResult result{9, "no", BodyId{4}};
    EXPECT_EQ(from_the_server(result), result);
    for (const WorldSettings& settings : {WorldSettings{}, WorldSettings{30, {}, false, 0, 5, true}}) {
        EXPECT_EQ(from_the_server(Joined{{.settings = settings}}).world.settings, settings);
    }
}

TEST(Codec, ReadsWhatGeneratedCodeWrites) {
    FlatBufferBuilder builder;
    const wire::Vec3 force(1, 2, 3);
    EXPECT_EQ(generated_command(builder, wire::Action::Force, wire::CreateForceDirect(builder, 0, "ball", &force)),
              Command(Force{"ball", {1, 2, 3}}));
}

TEST(Codec, WritesWhatGeneratedCodeReads) {
    const Spawn spawn{{.shape = Box{{1, 2, 3}}, .motion = Motion::Dynamic, .friction = 0}};
    const Bytes bytes = encode({.payload = RunCommand{spawn}});
    const auto* body = wire::GetMessage(bytes.data())->payload_as_Command()->action_as_Spawn()->body();
    EXPECT_EQ(body->shape_as_Box()->half_extents()->z(), 3);
    EXPECT_EQ(body->motion(), wire::Motion::Dynamic);
    EXPECT_FALSE(body->mass());
    EXPECT_EQ(body->friction(), 0);
    EXPECT_EQ(body->mask(), 0xFFFF'FFFF);
}

TEST(Codec, NamesTheFieldWithABadValue) {
    EXPECT_EQ(wire_refusal(Spawn{{.shape = Sphere{NAN}}}), "body.shape.radius: must not be NaN");
    EXPECT_EQ(wire_refusal(Spawn{{.mass = INFINITY}}), "body.mass: must not be infinite");
    EXPECT_EQ(wire_refusal(Set{.body = "b", .rotation = Quat{0, 0, 0, NAN}}), "rotation: must not be NaN");
    EXPECT_EQ(wire_refusal(Spawn{{.motion = Motion{3}}}), "body.motion: unknown value 3");
    EXPECT_EQ(wire_refusal(Despawn{BodyId::None}), "body: needs either an id or a name");
}

TEST(Codec, NamesWhatTheVerifierLetsThrough) {
    using Nothing = flatbuffers::Offset<void>;
    std::array<FlatBufferBuilder, 7> b;
    EXPECT_EQ(wire_refusal(b[0], wire::Action::NONE, Nothing{}), "action: is required");
    EXPECT_EQ(wire_refusal(b[1], wire::Action::Set, Nothing{}), "action: has a type but no value");
    EXPECT_EQ(wire_refusal(b[2], wire::Action{200}, wire::CreateSet(b[2])), "action: unknown type 200");
    EXPECT_EQ(wire_refusal(b[3], wire::Action::Force, wire::CreateForce(b[3], 1)), "force: is required");
    EXPECT_EQ(wire_refusal(b[4], wire::Action::Despawn, wire::CreateDespawn(b[4])), "body: is required");
    EXPECT_EQ(wire_refusal(b[5], wire::Action::Despawn, wire::CreateDespawnDirect(b[5], 1, "b")),
              "body: needs either an id or a name");
    const auto shapeless = wire::CreateBodyDef(b[6], 0, wire::Shape::Box);
    EXPECT_EQ(wire_refusal(b[6], wire::Action::Spawn, wire::CreateSpawn(b[6], shapeless)),
              "body.shape: has a type but no value");
}

TEST(Codec, ADamagedCommandThatVerifiesIsRefusedOrWhole) {
    std::mt19937 random(1);
    int accepted = 0;
    for (const Command& command : sample_commands()) {
        const Bytes encoded = encode({.payload = RunCommand{command}});
        const std::vector whole(encoded.begin(), encoded.end());
        for (int round = 0; round < 2000; ++round) {
            std::vector<std::uint8_t> bytes = whole;
            bytes[random() % bytes.size()] = static_cast<std::uint8_t>(random());
            if (const Result<Command> read = command_in(bytes)) {
                ASSERT_EQ(over_the_wire(*read), *read);
                ++accepted;
            }
        }
    }
    EXPECT_GT(accepted, 1000);
}

}  // namespace
}  // namespace tumble
