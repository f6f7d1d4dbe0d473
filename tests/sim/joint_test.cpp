#include <numbers>

#include "tests/sim/fixture.hpp"

namespace tumble::server {
namespace {

AddJoint pin(std::string name, BodyRef a, std::optional<BodyRef> b = {}) {
    return {{std::move(name), std::move(a), std::move(b), HingeJoint{{}, {0, 0, 1}}}};
}

TEST_F(SimulationTest, APlayerJoinsItsOwnBodyToItsOwnOrTheServers) {
    spawn(ball("hers"));
    spawn(ball("his", {5, 0, 0}), bob);
    EXPECT_EQ(run(pin("j", "common")), R"(joint.a: "common" is owned by the server)");
    EXPECT_EQ(run(pin("j", "hers", "his")), R"(joint.b: "his" is owned by another player)");
    EXPECT_EQ(run(pin("j", "hers", "none")), R"(joint.b: no body named "none")");
    EXPECT_EQ(run(pin("j", "hers", "floor")), "");
    EXPECT_EQ(run(pin("j", "hers")), R"(joint.name: there is already a joint named "j")");
    EXPECT_EQ(run(SetMotor{"j", 1, 1}, bob), R"(joint: "j" is owned by another player)");
    EXPECT_EQ(run(RemoveJoint{"j"}, bob), R"(joint: "j" is owned by another player)");
    EXPECT_THAT(run(SetMotor{"j", 1, -1}), testing::StartsWith("max_force: must be"));
    EXPECT_EQ(run(RemoveJoint{"j"}), "");
    EXPECT_EQ(run(RemoveJoint{"j"}), R"(no joint named "j")");
}

TEST_F(SimulationTest, AJointGoesWithEitherBodyAndItsIdIsNeverReused) {
    spawn(ball("hers"));
    const JointId first = sim->apply(pin("j", "hers", "common"), ann).joint;
    EXPECT_EQ(run(Despawn{"common"}, PlayerId::Server), "");
    const JointId second = sim->apply(pin("j", "hers"), ann).joint;
    EXPECT_THAT(run(RemoveJoint{first}), testing::StartsWith("no joint with id"));
    sim->remove_player(ann);
    const StepReport report = step();
    EXPECT_EQ(report.joints_added.size(), 2U);
    EXPECT_THAT(report.joints_removed, testing::ElementsAre(first, second));
    EXPECT_TRUE(sim->joints().empty());
}

TEST_F(SimulationTest, AKeptBodyKeepsItsJointsForTheServer) {
    open({{.keep_bodies = true}});
    spawn(ball("hers"));
    const JointId joint = sim->apply(pin("j", "hers"), ann).joint;
    sim->remove_player(ann);
    EXPECT_EQ(sim->info(joint).owner, PlayerId::Server);
}

TEST_F(SimulationTest, AJointIsDescribedInItsBodiesOwnFrames) {
    BodyDef turned = ball("b", {10, 0, 0});
    turned.rotation = {0, 0, std::numbers::sqrt2 / 2, std::numbers::sqrt2 / 2};  // Its X is the world's Y.
    spawn(turned);
    const JointId joint = sim->apply(AddJoint{{.a = "b", .type = SliderJoint{{10, 2, 0}, {0, 3, 0}}}}, ann).joint;
    const JointInfo& info = sim->info(joint);
    EXPECT_EQ(info.kind, JointKind::Slider);
    EXPECT_LT(distance(info.anchor_a, {2, 0, 0}) + distance(info.axis_a, {1, 0, 0}), 1e-5);
    EXPECT_LT(distance(info.anchor_b, {10, 2, 0}) + distance(info.axis_b, {0, 1, 0}), 1e-9);
}

TEST_F(SimulationTest, LeavingTheBoundsIsADespawn) {
    open({{.gravity = {}, .bounds = Bounds{{-9, -9, -9}, {9, 9, 9}}}});
    const BodyId body = spawn(ball("b", {8.99, 0, 0}));
    const JointId rail = sim->apply(AddJoint{{.a = "b", .type = SliderJoint{{}, {1, 0, 0}}}}, ann).joint;
    run(Impulse{"b", {10, 0, 0}});
    const StepReport report = step();
    EXPECT_THAT(report.events, testing::ElementsAre(Event{1, EventKind::OutOfBounds, body}));
    EXPECT_THAT(report.despawned, testing::ElementsAre(body));
    EXPECT_THAT(report.joints_removed, testing::ElementsAre(rail));
    EXPECT_TRUE(report.changed.empty());
    EXPECT_EQ(sim->info(body).name, "b");
    sim->remove_player(ann);
    EXPECT_NE(spawn(ball("b"), bob), body);
}

TEST_F(SimulationTest, OnlyTheCreatorAddsAFieldThatActsOnEveryone) {
    open(plain_scene(), {.creator = ann});
    const BodyId his = spawn(ball("his"), bob);
    EXPECT_THAT(run(AddField{Drag{1}}, bob), testing::HasSubstr("only the world's creator"));
    EXPECT_EQ(run(AddField{Spring{"his", {}, 1}}), R"(field.body: "his" is owned by another player)");
    for (std::size_t i = 0; i < max_player_fields; ++i) EXPECT_EQ(run(AddField{Drag{2.0 / max_player_fields}}), "");
    EXPECT_THAT(run(AddField{Drag{1}}), testing::HasSubstr("over the limit"));
    EXPECT_EQ(run(AddField{Spring{"his", {}, 0}}, bob), "");
    run(Impulse{"his", {2, 0, 0}}, bob);
    for (int tick = 0; tick < 60; ++tick) step();
    EXPECT_NEAR(sim->state(his).velocity.x, std::exp(-1), 1e-3);
}

}  // namespace
}  // namespace tumble::server
