#include "server/physics/saved_world.hpp"
#include "tests/geometry/stage.hpp"

namespace tumble::physics {
namespace {

/// The rider has the default mass of 80 kg.
class CharacterRiding : public AtTickRates {};

/// A slab 0.2 m thick whose top is at y = 0.
BodyId add_deck(Stage& stage, float mass, float half_length = 1, DVec3 velocity = {}) {
    const ShapeRef shape = shape_of(Box{{half_length, 0.1F, 1}});
    return stage.world
        .add_body({.shape = shape, .position = {0, -0.1, 0}, .velocity = velocity, .mass = mass, .friction = 0})
        .value();
}

/// What a deck slides on.
void add_ice(Stage& stage) { add_static(stage.world, Box{{200, 1, 50}}, {0, -1.2, 0}); }

/// A deck with a wall 2 m ahead of its middle, and one 2 m behind.
ShapeRef carriage() {
    const Box wall{{0.05F, 1.5F, 2}};
    return shape_of(
        Compound{{{Box{{2, 0.1F, 2}}, {0, -0.1F, 0}}, {wall, {2.05F, 1.5F, 0}}, {wall, {-2.05F, 1.5F, 0}}}});
}

TEST_P(CharacterRiding, AMotorLiftRaisesItUntilACeilingStopsBoth) {
    Stage stage({}, {}, settings());
    const BodyId lift = add_deck(stage, 300);
    add_static(stage.world, Plane{{0, -1, 0}, 4});
    stage.world.add_joint({SliderJoint{.axis = {0, 1, 0}, .motor = Motor{1, 20000}}, lift}).value();
    stage.walk({}, ticks(2));
    EXPECT_NEAR(stage.at().y, 2, 0.03);
    EXPECT_EQ(stage.airborne_ticks, 0);
    stage.run(ticks(1));
    EXPECT_NEAR(stage.at().y, 2.2, 0.01);
    EXPECT_NEAR(stage.world.state(lift).position.y, 2.1, 0.01);
}

TEST_P(CharacterRiding, ASpringBearsItsWholeWeightAndBothSleep) {
    for (const float mass : {0.5F, 40.0F}) {
        Stage stage({}, {}, settings());
        const BodyId pad = add_deck(stage, mass);
        stage.world.add_joint({SliderJoint{.axis = {0, 1, 0}}, pad}).value();
        stage.world.add_joint({DistanceJoint{.anchor_b = {0, -3, 0}, .spring = JointSpring{3000, 200}}, pad}).value();
        stage.walk({}, ticks(10));
        EXPECT_NEAR(stage.at().y, -(80 + mass) * 9.81 / 3000, 0.01) << mass;
        EXPECT_EQ(stage.airborne_ticks, 0);
        EXPECT_THAT(stage.world.changed_bodies(), testing::IsEmpty());
    }
}

TEST_P(CharacterRiding, FallsWithASlabAndAJumpPartsThemWithMomentumKept) {
    Stage stage({}, {}, settings());
    const BodyId slab = add_deck(stage, 50);
    stage.run(ticks(0.5));
    EXPECT_NEAR(stage.world.state(slab).velocity.y, -9.81 / 2, 1e-3);
    EXPECT_NEAR(stage.at().y - stage.world.state(slab).position.y, 0.1, 2e-3);
    stage.walk({}, ticks(0.5), 5);
    EXPECT_NEAR(stage.world.state(slab).velocity.y, -9.81 - 5.0 * 80 / 130, 0.03);
    EXPECT_NEAR(stage.world.gait(stage.hero).value_or(Gait{}).drift.y, -9.81 + 5.0 * 50 / 130, 0.03);
}

TEST_P(CharacterRiding, StaysOnASlabThatHitsTheGround) {
    for (const auto& [mass, restitution] : {std::pair{5.0F, 0.0F}, {500.0F, 0.0F}, {50.0F, 0.6F}}) {
        Stage stage({}, {}, settings());
        const ShapeRef floor = shape_of(Box{{50, 1, 50}});
        stage.world
            .add_body({.shape = floor, .motion = Motion::Static, .position = {0, -11.2, 0}, .restitution = restitution})
            .value();
        const BodyId slab = add_deck(stage, mass);
        for (int tick = 0; tick < ticks(8); ++tick) {
            stage.run(1);
            ASSERT_GT(stage.at().y - stage.world.state(slab).position.y, 0.095) << mass;
        }
        EXPECT_THAT(stage.at(), is_at(0, -10, 0, 0.02)) << mass;
    }
}

TEST_P(CharacterRiding, WalkingMovesABoatBackAboutTheirCommonCentre) {
    for (const int dimensions : {2, 3}) {
        for (const float mass : {5.0F, 120.0F}) {
            SCOPED_TRACE(testing::Message() << dimensions << ' ' << mass);
            Stage stage({-1, 0, 0}, {}, settings(dimensions));
            add_ice(stage);
            const BodyId boat = add_deck(stage, mass, 4);
            stage.run(ticks(0.5));
            stage.walk({2, 0, 0}, ticks(0.5));
            EXPECT_NEAR(stage.world.state(boat).velocity.x, -2 * 80 / (80 + mass), 0.01);
            stage.walk({2, 0, 0}, ticks(1), 3);
            stage.walk({}, ticks(1));
            EXPECT_NEAR(stage.world.state(boat).position.x, -3 * 80 / (80 + mass), 0.02);
            EXPECT_NEAR(stage.world.state(boat).velocity.x, 0, 0.01);
            EXPECT_NEAR(stage.highest, 9 / (2 * 9.81), 0.02);
        }
    }
}

TEST_P(CharacterRiding, ItsMassSlowsAVehicleThatIsPushed) {
    Stage stage({}, {}, settings());
    add_ice(stage);
    const BodyId cart = add_deck(stage, 320);
    stage.run(ticks(0.25));
    for (int tick = 0; tick < ticks(2); ++tick) {
        const DVec3 velocity = stage.world.state(cart).velocity + DVec3{2000.0 / 320 / GetParam(), 0, 0};
        ASSERT_TRUE(stage.world.edit_body(cart, {.velocity = velocity}));
        stage.run(1);
    }
    EXPECT_NEAR(stage.world.state(cart).velocity.x, 2 * 2000.0 / 400, 0.02);
    EXPECT_NEAR(stage.at().x, stage.world.state(cart).position.x, 2e-3);
}

TEST_P(CharacterRiding, KeepsItsPlaceAtTheWallOfAFastCarriageAndCannotDriveIt) {
    for (const Motion motion : {Motion::Kinematic, Motion::Dynamic}) {
        for (const float walk : {-2.0F, 2.0F}) {
            Stage stage({}, {}, settings());
            add_ice(stage);
            BodyDef def{.shape = carriage(), .motion = motion, .velocity = {20, 0, 0}, .friction = 0};
            if (motion == Motion::Dynamic) def.mass = 500;
            const BodyId car = stage.world.add_body(def).value();
            ASSERT_TRUE(stage.world.edit_body(stage.hero, {.velocity = def.velocity}));
            stage.run(ticks(0.25));
            stage.walk({walk, 0, 0}, ticks(1.5));
            for (int tick = 0; tick < ticks(1.5); ++tick) {
                stage.walk({walk, 0, 0}, 1, tick == 0 ? 4 : 0);
                ASSERT_NEAR(stage.at().x - stage.world.state(car).position.x, 0.85 * walk, 5e-3);
            }
            EXPECT_NEAR(stage.highest, 16 / (2 * 9.81), 0.01);
            EXPECT_NEAR(stage.world.state(car).velocity.x, 20, 0.01);
        }
    }
}

TEST_P(CharacterRiding, PushingCargoAgainstAWallDoesNotDriveARaft) {
    Stage stage({}, {}, settings());
    add_ice(stage);
    const BodyId raft = stage.world.add_body({.shape = carriage(), .mass = 300, .friction = 0}).value();
    stage.add_crate({1.5, 0.5, 0}, 30);
    stage.run(ticks(0.25));
    stage.walk({1, 0, 0}, ticks(4));
    EXPECT_NEAR(stage.world.state(raft).velocity.x, 0, 0.02);
}

TEST_P(CharacterRiding, TwoRidersBalanceASeesawByTheirMoments) {
    for (const float mass : {160.0F, 120.0F}) {
        Stage stage({-2, 0, 0}, {}, settings());
        stage.add_character({1, 0, 0}, {.mass = mass});
        const BodyId plank = add_deck(stage, 20, 2.5F);
        stage.world.add_joint({HingeJoint{.axis = {0, 0, 1}, .limits = Range{-0.2F, 0.2F}}, plank}).value();
        stage.run(ticks(1.5));
        EXPECT_NEAR(stage.at().y, mass == 160 ? 0 : -2 * std::sin(0.2), 0.02);
    }
}

TEST_P(CharacterRiding, SwingsOnALightHangingPlatformAsAPendulum) {
    Stage stage({}, {}, settings());
    const BodyId seat = add_deck(stage, 3, 1, {1, 0, 0});
    for (const double x : {-1, 1}) {
        for (const double z : {-1, 1}) stage.world.add_joint({DistanceJoint{{x, 0, z}, {x, 3, z}}, seat}).value();
    }
    ASSERT_TRUE(stage.world.edit_body(stage.hero, {.velocity = DVec3{1, 0, 0}}));
    double farthest = 0;
    for (int tick = 0; tick < ticks(4); ++tick) {
        stage.run(1);
        farthest = std::min(farthest, stage.at().x);
    }
    EXPECT_NEAR(farthest, -std::sqrt(3 / 9.81), 0.02);
    EXPECT_EQ(stage.airborne_ticks, 0);
}

TEST_P(CharacterRiding, StartsStopsAndJumpsOnALightPlankWithoutKickingIt) {
    Stage stage({}, {}, settings());
    stage.add_floor();
    const BodyId plank =
        *stage.world.add_body({.shape = shape_of(Box{{1.5F, 0.025F, 0.3F}}), .position = {2.5, 0.025, 0}, .mass = 2});
    stage.walk({2, 0, 0}, ticks(1));
    stage.walk({}, ticks(0.5));
    stage.walk({}, ticks(1.5), 5);
    stage.walk({2, 0, 0}, ticks(2));
    EXPECT_NEAR(stage.highest, 0.05 + 25 / (2 * 9.81), 0.02);
    EXPECT_THAT(stage.at(), is_at(6, 0, 0, 0.03));
    EXPECT_THAT(stage.world.state(plank).position, is_at(2.5, 0.025, 0, 0.02));
}

TEST_P(CharacterRiding, LandsOnACrateWithoutABounceAndWithOneEvent) {
    Stage stage({0.2, 4, 0}, {}, settings());
    stage.add_floor();
    stage.add_crate({0, 0.5, 0}, 30);
    stage.run(ticks(0.85));
    stage.walk({}, ticks(2));
    EXPECT_EQ(stage.airborne_ticks, 0);
    EXPECT_THAT(stage.at(), is_at(0.2, 1, 0, 5e-3));
    ASSERT_EQ(stage.count(EventKind::ContactBegin), 1);
    const auto landing = std::ranges::find(stage.events, stage.hero, &Event::a);
    EXPECT_NEAR(landing->speed, std::sqrt(2 * 9.81 * 3), 9.81 / GetParam());
    EXPECT_NEAR(landing->impulse, 80 * std::sqrt(2 * 9.81 * 3), 80 * 9.81 / GetParam() + 15);
}

/// A landing is recorded twice in its step: first with its speed, and then with the solver's impulse. The event takes
/// its speed and its point from the first. With this many records, a sort that left their order open would swap some.
TEST_P(CharacterRiding, EachOfManyLandingsInOneStepReportsItsSpeed) {
    constexpr int riders = 24;
    Stage stage({0, 4, 0}, {}, settings());
    const BodyId floor = stage.add_floor();
    for (int i = 0; i < riders; ++i) {
        if (i > 0) stage.add_character({2.0 * i, 4, 0});
        stage.add_crate({2.0 * i, 0.5, 0}, 30);
    }
    stage.run(ticks(1));

    std::erase_if(stage.events, [&](const Event& e) { return e.kind != EventKind::ContactBegin || e.a == floor; });
    ASSERT_EQ(stage.events.size(), riders);
    for (const Event& landing : stage.events) EXPECT_NEAR(landing.speed, std::sqrt(2 * 9.81 * 3), 9.81 / GetParam());
}

TEST_P(CharacterRiding, AHeavyBodyDoesNotMoveARider) {
    Stage stage({}, {}, settings());
    add_ice(stage);
    stage.world.add_body({.shape = shape_of(Box{{0.5F, 0.1F, 0.5F}}), .position = {0, -0.1, 0}, .mass = 5}).value();
    const BodyId truck = *stage.world.add_body({.shape = shape_of(Box{{1, 0.5F, 1}}),
                                                .position = {-3, 0.9, 0},
                                                .velocity = {5, 0, 0},
                                                .mass = 2000,
                                                .gravity_scale = 0});
    stage.run(ticks(2));
    EXPECT_THAT(stage.at(), is_at(0, 0, 0, 5e-3));
    EXPECT_LT(stage.world.state(truck).position.x, -1.29);
}

TEST_P(CharacterRiding, ASavedRideGoesOnBitForBit) {
    Stage stage({-1, 0.5, 0}, {}, settings());
    add_ice(stage);
    add_deck(stage, 60, 4);
    for (int round = 0; round < 12; ++round) {
        stage.walk({round % 2 == 0 ? 3.0F : -3.0F, 0, 0}, 1, round == 5 ? 3 : 0);
        World restored = World::restore(stage.world.save()).value();
        stage.run(ticks(0.2));
        for (int tick = 0; tick < ticks(0.2); ++tick) restored.step();
        ASSERT_EQ(restored.hash(), stage.world.hash()) << round;
    }
}

INSTANTIATE_TEST_SUITE_P(Hz, CharacterRiding, testing::Values(20, 60, 240), testing::PrintToStringParamName());

}  // namespace
}  // namespace tumble::physics
