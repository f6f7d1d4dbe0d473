#include <numbers>

#include "tests/sim/fixture.hpp"

namespace tumble::server {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

class SimulationEdit : public SimulationTest {
protected:
    SimulationEdit() { open({.bodies = {{.name = "floor", .shape = Plane{}}}}); }

    static Capsule standing(double height) { return {{0, 0.3, 0}, {0, height - 0.3, 0}, 0.3}; }
    BodyId spawn_hero() { return spawn({.name = "hero", .shape = standing(1.8), .character = Character{.mass = 70}}); }

    void play(int ticks, std::optional<Vec3> move = {}) {
        for (int i = 0; i < ticks; ++i) {
            std::vector<TickInput> inputs;
            if (move) inputs.push_back({{.player = ann, .input = {.move = *move}}});
            sim->apply_input(inputs, {});
            step();
        }
    }

    /// The height at which a ray from above meets something at (x, z).
    double top_at(double x, double z) { return sim->query(RayCast{{x, 50, z}, {x, -50, z}}).hit.value().point.y; }
};

TEST_F(SimulationEdit, ABodyKeepsItsMassIfItWasGivenOneAndOtherwiseItsDensity) {
    const BodyId weighed = spawn({.shape = Box{{0.5, 0.5, 0.5}}, .position = {0, 5, 0}, .mass = 7});
    const BodyId dense = spawn({.shape = Box{{0.5, 0.5, 0.5}}, .position = {9, 5, 0}, .density = 20});
    for (const BodyId body : {weighed, dense}) {
        EXPECT_EQ(run(Set{.body = body, .motion = Motion::Kinematic}), "");
        EXPECT_EQ(sim->info(body).mass, 0);
        EXPECT_EQ(run(Set{.body = body, .shape = Box{{1, 1, 1}}, .motion = Motion::Dynamic}), "");
    }
    EXPECT_EQ(sim->info(weighed).mass, 7);
    EXPECT_EQ(sim->info(dense).mass, 160);
    EXPECT_THAT(step().edited, ElementsAre(weighed, dense));
    EXPECT_EQ(run(Set{.body = weighed, .density = 1}), "");
    EXPECT_EQ(sim->info(weighed).mass, 8);
}

TEST_F(SimulationEdit, OnlyAChangeIsReportedAndARefusalChangesNothing) {
    const BodyId body = spawn(ball("b", {0, 5, 0}));
    step();
    const BodyInfo before = sim->info(body);
    EXPECT_EQ(run(Set{.body = body, .friction = 0.6}), "");
    EXPECT_THAT(run(Set{.body = body, .shape = Sphere{2}, .friction = -1, .tag = "new"}), StartsWith("friction: "));
    EXPECT_THAT(run(Set{.body = body, .shape = Sphere{-2}}), StartsWith("shape.radius: "));
    EXPECT_THAT(run(Set{.body = body, .mass = 1, .density = 1}), StartsWith("mass: "));
    EXPECT_THAT(run(Set{.body = body, .mask = 0}, bob), HasSubstr("owned by another player"));
    EXPECT_TRUE(sim->info(body) == before);
    EXPECT_THAT(step().edited, IsEmpty());

    EXPECT_EQ(run(Set{.body = body, .tag = "new"}), "");
    const StepReport report = step();
    EXPECT_THAT(report.labelled, ElementsAre(body));
    EXPECT_THAT(report.edited, IsEmpty());
}

TEST_F(SimulationEdit, AKeyCanBeTakenAway) {
    const BodyId body = spawn({.shape = Sphere{1}, .position = {0, 5, 0}, .center_of_mass = Vec3{0.5, 0, 0}});
    EXPECT_EQ(run(Set{.body = body, .remove = {RemovableKey::CenterOfMass}}), "");
    EXPECT_FALSE(sim->definition(body).center_of_mass);
    EXPECT_EQ(run(Impulse{body, {0, 1000, 0}, Vec3{0, 5, 0}}), "");
    EXPECT_EQ(sim->state(body).angular_velocity, Vec3{});
}

TEST_F(SimulationEdit, OnlyTheServerHandsABodyOverAndItsJointsGoWithIt) {
    const BodyId body = spawn(ball("b", {0, 5, 0}));
    const JointId joint = sim->apply(AddJoint{{.a = body, .type = BallJoint{{0, 6, 0}}}}, ann).joint;
    EXPECT_THAT(run(Set{.body = body, .owner = bob}), StartsWith("owner: "));
    EXPECT_EQ(run(Set{.body = body, .owner = bob}, PlayerId::Server), "");
    EXPECT_EQ(sim->info(joint).owner, bob);
    EXPECT_THAT(run(Despawn{body}), HasSubstr("owned by another player"));
    sim->remove_player(ann);
    ASSERT_NE(sim->find(body), nullptr);
    sim->remove_player(bob);
    EXPECT_EQ(sim->find(body), nullptr);
}

TEST_F(SimulationEdit, ACharacterCrouchesUnderABeamAndCannotStandThere) {
    spawn({.shape = Box{{0.5, 0.2, 2}}, .motion = Motion::Static, .position = {2, 1.3, 0}}, PlayerId::Server);
    const BodyId hero = spawn_hero();
    play(5);
    EXPECT_EQ(run(Set{.body = hero, .shape = standing(1)}), "");
    play(60, Vec3{2, 0, 0});
    EXPECT_THAT(run(Set{.body = hero, .shape = standing(1.8)}), StartsWith("shape: "));
    play(60, Vec3{2, 0, 0});
    EXPECT_EQ(run(Set{.body = hero, .shape = standing(1.8)}), "");
    EXPECT_NEAR(sim->state(hero).position.x, 4, 0.01);
    EXPECT_EQ(sim->state(hero).ground, sim->find("floor")->id);
}

TEST_F(SimulationEdit, ACharacterGoesLimpAndGetsUpUnderItsOwnId) {
    const BodyId hero = spawn_hero();
    play(5, Vec3{1, 0, 0});
    EXPECT_EQ(run(Set{.body = hero, .angular_velocity = Vec3{0, 0, -3}, .motion = Motion::Dynamic}), "");
    EXPECT_FALSE(sim->info(hero).character);
    EXPECT_EQ(sim->info(hero).mass, 70);
    play(240);
    EXPECT_NEAR(sim->state(hero).position.y, 0.3, 0.01);

    EXPECT_EQ(run(Set{.body = hero, .motion = Motion::Kinematic}), "");
    play(10, Vec3{0, 0, 3});
    const BodyState state = sim->state(hero);
    EXPECT_TRUE(state.grounded);
    EXPECT_NEAR(state.position.y, 0, 0.01);
    EXPECT_NEAR(std::hypot(state.rotation.x, state.rotation.z), 0, 1e-4);
    EXPECT_NEAR(state.velocity.z, 3, 1e-3);
}

TEST_F(SimulationEdit, InputDrivesAVehicleOnceItsPlayersCharacterIsDisabled) {
    const BodyId hero = spawn_hero();
    Vehicle vehicle;
    for (const double x : {-0.8, 0.8}) {
        for (const double z : {-1.3, 1.3})
            vehicle.wheels.push_back({.position = {x, -0.35, z}, .radius = 0.35, .max_torque = 350});
    }
    const BodyId car = spawn({.shape = Box{{0.8, 0.15, 2}}, .position = {9, 0.6, 0}, .mass = 1000, .vehicle = vehicle});
    play(30, Vec3{0, 0, -5});
    EXPECT_EQ(sim->controls(car), physics::DriveControls{});

    EXPECT_EQ(run(Set{.body = hero, .enabled = false}), "");
    play(60, Vec3{0.5, 0, -5});
    EXPECT_EQ(sim->controls(car), (physics::DriveControls{.throttle = 1, .steer = -0.5F}));
    // 4,000 N on 1,030 kg.
    EXPECT_NEAR(sim->state(car).velocity.z, -4 / 1.03, 0.15);
    play(1);
    EXPECT_EQ(sim->controls(car), physics::DriveControls{});
}

TEST_F(SimulationEdit, AScaledShapeKeepsItsKindWhereItCan) {
    const auto scaled = [&](Shape shape) {
        return sim->info(spawn({.shape = std::move(shape), .motion = Motion::Static})).shape;
    };
    EXPECT_TRUE(scaled(Sphere{0.5, Scale{2, -2, 2}}) == Shape(Sphere{1}));
    EXPECT_TRUE(scaled(Box{{1, 2, 3}, Scale{3, 2, -1}}) == Shape(Box{{3, 4, 3}}));
    EXPECT_TRUE(scaled(Cylinder{1, 2, Scale{2, 5, 2}}) == Shape(Cylinder{2, 10}));
    EXPECT_TRUE(scaled(Capsule{{0, 1, 0}, {1, 0, 0}, 0.5, Scale{2, 2, 2}}) == Shape(Capsule{{0, 2, 0}, {2, 0, 0}, 1}));
    EXPECT_TRUE(scaled(HeightField{{{0, 1}, {2, 3}}, 1, Scale{2, 3, 2}}) == Shape(HeightField{{{0, 3}, {6, 9}}, 2}));
    EXPECT_THAT(run(Spawn{{.shape = Sphere{1, Scale{1, 0, 1}}}}), StartsWith("body.shape.scale: "));
    EXPECT_THAT(run(Spawn{{.shape = Sphere{-1, Scale{1, 2, 3}}}}), StartsWith("body.shape.radius: "));
}

TEST_F(SimulationEdit, AStretchedShapeHasTheStretchedGeometry) {
    const BodyId egg = spawn({.shape = Sphere{1, Scale{1, 2, 3}}, .position = {0, 5, 0}, .density = 1});
    EXPECT_NEAR(top_at(0, 0), 7, 1e-5);
    // A hull of 16 sides and 8 bands lacks 6% of the volume.
    EXPECT_NEAR(sim->info(egg).mass / (8 * std::numbers::pi), 0.94, 0.01);

    // A cube that stands on an edge, stretched upward into a diamond.
    const Quat eighth_turn{0, 0, std::sin(std::numbers::pi / 8), std::cos(std::numbers::pi / 8)};
    spawn({.shape = Compound{{{Box{{1, 1, 1}}, {0, 2, 0}, eighth_turn}}, Scale{1, 3, 1}}, .position = {10, 0, 0}});
    EXPECT_NEAR(top_at(10.5, 0), 3 * (2 + std::numbers::sqrt2 - 0.5), 1e-4);

    spawn({.shape = HeightField{{{1, 2}, {1, 2}}, 1, Scale{4, 2, -1}}, .position = {20, 0, 0}});
    EXPECT_NEAR(top_at(21, -0.5), 2.5, 1e-5);
}

TEST_F(SimulationEdit, AFieldIsRemovedByWhoeverMayAddIt) {
    const BodyId body = spawn(ball("b", {0, 5, 0}));
    EXPECT_EQ(run(AddField{Water{.min = {-1, -1, -1}, .max = {1, 1, 1}, .name = "pond"}}, PlayerId::Server), "");
    EXPECT_TRUE(step().fields_changed);
    EXPECT_THAT(run(RemoveField{"pond"}), HasSubstr("only the world's creator"));
    EXPECT_EQ(run(RemoveField{"lake"}), "field: no field named \"lake\"");
    for (std::size_t i = 0; i <= max_player_fields; ++i) {
        EXPECT_EQ(run(AddField{Spring{body, {}, 1, 0, "grab"}}), "");
        EXPECT_THAT(run(RemoveField{"grab"}, bob), HasSubstr("owned by another player"));
        EXPECT_EQ(run(RemoveField{"grab"}), "");
    }
    EXPECT_EQ(sim->fields().size(), 1U);
}

}  // namespace
}  // namespace tumble::server
