#include "tumble/protocol/codec/codec.hpp"

#include <cmath>
#include <random>

#include <gtest/gtest.h>

#include "samples.hpp"
#include "tumble/wire/command_generated.h"
#include "tumble/wire/event_generated.h"
#include "tumble/wire/world_settings_generated.h"

namespace tumble {
namespace {

using flatbuffers::FlatBufferBuilder;

template <class Table>
auto finish_and_read(FlatBufferBuilder& builder, flatbuffers::Offset<Table> root) {
    builder.Finish(root);
    EXPECT_TRUE(flatbuffers::Verifier(builder.GetBufferPointer(), builder.GetSize()).VerifyBuffer<Table>());
    return codec::read(*flatbuffers::GetRoot<Table>(builder.GetBufferPointer()));
}

template <class T>
Result<T> over_the_wire(const T& value) {
    FlatBufferBuilder builder;
    return finish_and_read(builder, codec::write(builder, value));
}

std::string wire_refusal(const Command& command) { return over_the_wire(command).error().message; }

template <class Table>
std::string wire_refusal(FlatBufferBuilder& builder, wire::Action type, flatbuffers::Offset<Table> action) {
    const auto command = finish_and_read(builder, wire::CreateCommand(builder, type, action.Union()));
    return command ? "accepted" : command.error().message;
}

TEST(Codec, MessagesSurviveTheWire) {
    for (const Command& command : sample_commands()) EXPECT_EQ(over_the_wire(command), command);
    const BodyInfo info{BodyId{7}, "a", Sphere{1}, Motion::Static, PlayerId{3}, 2, true};
    EXPECT_EQ(over_the_wire(info), info);
    const Event event{1ULL << 40, EventKind::TriggerExit, BodyId{1}, BodyId{2}, {1, 2, 3}, {0, 1, 0}, 4, 5};
    EXPECT_EQ(over_the_wire(event), event);
    const CommandResult result{9, "no", BodyId{4}};
    EXPECT_EQ(over_the_wire(result), result);
    for (const WorldSettings& settings : {WorldSettings{}, WorldSettings{30, {}, false, 0, 5, true}}) {
        EXPECT_EQ(over_the_wire(settings), settings);
    }
}

TEST(Codec, ReadsWhatGeneratedCodeWrites) {
    FlatBufferBuilder builder;
    const wire::Vec3 force(1, 2, 3);
    const auto action = wire::CreateForceDirect(builder, 0, "ball", &force);
    EXPECT_EQ(finish_and_read(builder, wire::CreateCommand(builder, wire::Action::Force, action.Union())),
              Command(Force{"ball", {1, 2, 3}}));
}

TEST(Codec, WritesWhatGeneratedCodeReads) {
    FlatBufferBuilder builder;
    builder.Finish(codec::write(builder, Spawn{{.shape = Box{{1, 2, 3}}, .motion = Motion::Dynamic, .friction = 0}}));
    const auto* body = flatbuffers::GetRoot<wire::Command>(builder.GetBufferPointer())->action_as_Spawn()->body();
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
        FlatBufferBuilder builder;
        builder.Finish(codec::write(builder, command));
        for (int round = 0; round < 2000; ++round) {
            std::vector<std::uint8_t> bytes(builder.GetBufferPointer(), builder.GetBufferPointer() + builder.GetSize());
            bytes[random() % bytes.size()] = static_cast<std::uint8_t>(random());
            if (!flatbuffers::Verifier(bytes.data(), bytes.size()).VerifyBuffer<wire::Command>()) continue;
            if (const auto read = codec::read(*flatbuffers::GetRoot<wire::Command>(bytes.data()))) {
                ASSERT_EQ(over_the_wire(*read), *read);
                ++accepted;
            }
        }
    }
    EXPECT_GT(accepted, 1000);
}

}  // namespace
}  // namespace tumble
