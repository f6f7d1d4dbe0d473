#include "server/physics/saved_world.hpp"
#include "tests/character/character_scene.hpp"

namespace tumble::physics {
namespace {

/// The rider has the default mass of 80 kg.
class CharacterRiding : public AtTickRates {};

/// A slab 0.2 m thick whose top is at y = 0.
BodyId add_deck(CharacterScene& scene, float mass, float half_length = 1, DVec3 velocity = {}) {
    const ShapeRef shape = shape_of(Box{{half_length, 0.1F, 1}});
    return scene.world
        .add_body({.shape = shape, .position = {0, -0.1, 0}, .velocity = velocity, .mass = mass, .friction = 0})
        .value();
}

/// Adds a floor for a frictionless deck to slide on.
void add_ice(CharacterScene& scene) { add_static(scene.world, Box{{200, 1, 50}}, {0, -1.2, 0}); }

/// A deck with a wall 2 m ahead of its middle, and one 2 m behind.
ShapeRef carriage() {
    const Box wall{{0.05F, 1.5F, 2}};
    return shape_of(
        Compound{{{Box{{2, 0.1F, 2}}, {0, -0.1F, 0}}, {wall, {2.05F, 1.5F, 0}}, {wall, {-2.05F, 1.5F, 0}}}});
}

TEST_P(CharacterRiding, AMotorLiftRaisesItUntilACeilingStopsBoth) {
    CharacterScene scene({}, {}, settings());
    const BodyId lift = add_deck(scene, 300);
    add_static(scene.world, Plane{{0, -1, 0}, 4});
    scene.world.add_joint({SliderJoint{.axis = {0, 1, 0}, .motor = Motor{1, 20000}}, lift}).value();
    scene.walk({}, ticks(2));
    EXPECT_NEAR(scene.at().y, 2, 0.03);
    EXPECT_EQ(scene.airborne_ticks, 0);
    scene.run(ticks(1));
    EXPECT_NEAR(scene.at().y, 2.2, 0.01);
    EXPECT_NEAR(scene.world.state(lift).position.y, 2.1, 0.01);
}

TEST_P(CharacterRiding, ASpringBearsItsWholeWeightAndBothSleep) {
    for (const float mass : {0.5F, 40.0F}) {
        CharacterScene scene({}, {}, settings());
        const BodyId pad = add_deck(scene, mass);
        scene.world.add_joint({SliderJoint{.axis = {0, 1, 0}}, pad}).value();
        scene.world.add_joint({DistanceJoint{.anchor_b = {0, -3, 0}, .spring = JointSpring{3000, 200}}, pad}).value();
        scene.walk({}, ticks(10));
        EXPECT_NEAR(scene.at().y, -(80 + mass) * 9.81 / 3000, 0.01) << mass;
        EXPECT_EQ(scene.airborne_ticks, 0);
        EXPECT_THAT(scene.world.changed_bodies(), testing::IsEmpty());
    }
}

TEST_P(CharacterRiding, FallsWithASlabAndAJumpPartsThemWithMomentumKept) {
    CharacterScene scene({}, {}, settings());
    const BodyId slab = add_deck(scene, 50);
    scene.run(ticks(0.5));
    EXPECT_NEAR(scene.world.state(slab).velocity.y, -9.81 / 2, 1e-3);
    EXPECT_NEAR(scene.at().y - scene.world.state(slab).position.y, 0.1, 2e-3);
    scene.walk({}, ticks(0.5), 5);
    EXPECT_NEAR(scene.world.state(slab).velocity.y, -9.81 - 5.0 * 80 / 130, 0.03);
    EXPECT_NEAR(scene.world.gait(scene.player).value_or(Gait{}).drift.y, -9.81 + 5.0 * 50 / 130, 0.03);
}

TEST_P(CharacterRiding, StaysOnASlabThatHitsTheGround) {
    for (const auto& [mass, restitution] : {std::pair{5.0F, 0.0F}, {500.0F, 0.0F}, {50.0F, 0.6F}}) {
        CharacterScene scene({}, {}, settings());
        const ShapeRef floor = shape_of(Box{{50, 1, 50}});
        scene.world
            .add_body({.shape = floor, .motion = Motion::Static, .position = {0, -11.2, 0}, .restitution = restitution})
            .value();
        const BodyId slab = add_deck(scene, mass);
        for (int tick = 0; tick < ticks(8); ++tick) {
            scene.run(1);
            ASSERT_GT(scene.at().y - scene.world.state(slab).position.y, 0.095) << mass;
        }
        EXPECT_THAT(scene.at(), is_at(0, -10, 0, 0.02)) << mass;
    }
}

TEST_P(CharacterRiding, WalkingMovesABoatBackAboutTheirCommonCentre) {
    for (const int dimensions : {2, 3}) {
        for (const float mass : {5.0F, 120.0F}) {
            SCOPED_TRACE(testing::Message() << dimensions << ' ' << mass);
            CharacterScene scene({-1, 0, 0}, {}, settings(dimensions));
            add_ice(scene);
            const BodyId boat = add_deck(scene, mass, 4);
            scene.run(ticks(0.5));
            scene.walk({2, 0, 0}, ticks(0.5));
            EXPECT_NEAR(scene.world.state(boat).velocity.x, -2 * 80 / (80 + mass), 0.01);
            scene.walk({2, 0, 0}, ticks(1), 3);
            scene.walk({}, ticks(1));
            EXPECT_NEAR(scene.world.state(boat).position.x, -3 * 80 / (80 + mass), 0.02);
            EXPECT_NEAR(scene.world.state(boat).velocity.x, 0, 0.01);
            EXPECT_NEAR(scene.highest, 9 / (2 * 9.81), 0.02);
        }
    }
}

TEST_P(CharacterRiding, ItsMassSlowsAVehicleThatIsPushed) {
    CharacterScene scene({}, {}, settings());
    add_ice(scene);
    const BodyId cart = add_deck(scene, 320);
    scene.run(ticks(0.25));
    for (int tick = 0; tick < ticks(2); ++tick) {
        const DVec3 velocity = scene.world.state(cart).velocity + DVec3{2000.0 / 320 / GetParam(), 0, 0};
        ASSERT_TRUE(scene.world.edit_body(cart, {.velocity = velocity}));
        scene.run(1);
    }
    EXPECT_NEAR(scene.world.state(cart).velocity.x, 2 * 2000.0 / 400, 0.02);
    EXPECT_NEAR(scene.at().x, scene.world.state(cart).position.x, 2e-3);
}

TEST_P(CharacterRiding, KeepsItsPlaceAtTheWallOfAFastCarriageAndCannotDriveIt) {
    for (const Motion motion : {Motion::Kinematic, Motion::Dynamic}) {
        for (const float walk : {-2.0F, 2.0F}) {
            CharacterScene scene({}, {}, settings());
            add_ice(scene);
            BodyDef def{.shape = carriage(), .motion = motion, .velocity = {20, 0, 0}, .friction = 0};
            if (motion == Motion::Dynamic) def.mass = 500;
            const BodyId car = scene.world.add_body(def).value();
            ASSERT_TRUE(scene.world.edit_body(scene.player, {.velocity = def.velocity}));
            scene.run(ticks(0.25));
            scene.walk({walk, 0, 0}, ticks(1.5));
            for (int tick = 0; tick < ticks(1.5); ++tick) {
                scene.walk({walk, 0, 0}, 1, tick == 0 ? 4 : 0);
                ASSERT_NEAR(scene.at().x - scene.world.state(car).position.x, 0.85 * walk, 5e-3);
            }
            EXPECT_NEAR(scene.highest, 16 / (2 * 9.81), 0.01);
            EXPECT_NEAR(scene.world.state(car).velocity.x, 20, 0.01);
        }
    }
}

TEST_P(CharacterRiding, PushingCargoAgainstAWallDoesNotDriveARaft) {
    CharacterScene scene({}, {}, settings());
    add_ice(scene);
    const BodyId raft = scene.world.add_body({.shape = carriage(), .mass = 300, .friction = 0}).value();
    scene.add_crate({1.5, 0.5, 0}, 30);
    scene.run(ticks(0.25));
    scene.walk({1, 0, 0}, ticks(4));
    EXPECT_NEAR(scene.world.state(raft).velocity.x, 0, 0.02);
}

TEST_P(CharacterRiding, TwoRidersBalanceASeesawByTheirMoments) {
    for (const float mass : {160.0F, 120.0F}) {
        CharacterScene scene({-2, 0, 0}, {}, settings());
        scene.add_character({1, 0, 0}, {.mass = mass});
        const BodyId plank = add_deck(scene, 20, 2.5F);
        scene.world.add_joint({HingeJoint{.axis = {0, 0, 1}, .limits = Range{-0.2F, 0.2F}}, plank}).value();
        scene.run(ticks(1.5));
        EXPECT_NEAR(scene.at().y, mass == 160 ? 0 : -2 * std::sin(0.2), 0.02);
    }
}

TEST_P(CharacterRiding, SwingsOnALightHangingPlatformAsAPendulum) {
    CharacterScene scene({}, {}, settings());
    const BodyId seat = add_deck(scene, 3, 1, {1, 0, 0});
    for (const double x : {-1, 1}) {
        for (const double z : {-1, 1}) scene.world.add_joint({DistanceJoint{{x, 0, z}, {x, 3, z}}, seat}).value();
    }
    ASSERT_TRUE(scene.world.edit_body(scene.player, {.velocity = DVec3{1, 0, 0}}));
    double farthest = 0;
    for (int tick = 0; tick < ticks(4); ++tick) {
        scene.run(1);
        farthest = std::min(farthest, scene.at().x);
    }
    EXPECT_NEAR(farthest, -std::sqrt(3 / 9.81), 0.02);
    EXPECT_EQ(scene.airborne_ticks, 0);
}

TEST_P(CharacterRiding, StartsStopsAndJumpsOnALightPlankWithoutKickingIt) {
    CharacterScene scene({}, {}, settings());
    scene.add_floor();
    const BodyId plank =
        *scene.world.add_body({.shape = shape_of(Box{{1.5F, 0.025F, 0.3F}}), .position = {2.5, 0.025, 0}, .mass = 2});
    scene.walk({2, 0, 0}, ticks(1));
    scene.walk({}, ticks(0.5));
    scene.walk({}, ticks(1.5), 5);
    scene.walk({2, 0, 0}, ticks(2));
    EXPECT_NEAR(scene.highest, 0.05 + 25 / (2 * 9.81), 0.02);
    EXPECT_THAT(scene.at(), is_at(6, 0, 0, 0.03));
    EXPECT_THAT(scene.world.state(plank).position, is_at(2.5, 0.025, 0, 0.02));
}

TEST_P(CharacterRiding, LandsOnACrateWithoutABounceAndWithOneEvent) {
    CharacterScene scene({0.2, 4, 0}, {}, settings());
    scene.add_floor();
    scene.add_crate({0, 0.5, 0}, 30);
    scene.run(ticks(0.85));
    scene.walk({}, ticks(2));
    EXPECT_EQ(scene.airborne_ticks, 0);
    EXPECT_THAT(scene.at(), is_at(0.2, 1, 0, 5e-3));
    ASSERT_EQ(scene.count(EventKind::ContactBegin), 1);
    const auto landing = std::ranges::find(scene.events, scene.player, &Event::a);
    EXPECT_NEAR(landing->speed, std::sqrt(2 * 9.81 * 3), 9.81 / GetParam());
    EXPECT_NEAR(landing->impulse, 80 * std::sqrt(2 * 9.81 * 3), 80 * 9.81 / GetParam() + 15);
}

/// A landing is recorded twice in its step: first with its speed, and then with the solver's impulse. The event takes
/// its speed and its point from the first. With this many records, a sort that left their order open would swap some.
TEST_P(CharacterRiding, EachOfManyLandingsInOneStepReportsItsSpeed) {
    constexpr int riders = 24;
    CharacterScene scene({0, 4, 0}, {}, settings());
    const BodyId floor = scene.add_floor();
    for (int i = 0; i < riders; ++i) {
        if (i > 0) scene.add_character({2.0 * i, 4, 0});
        scene.add_crate({2.0 * i, 0.5, 0}, 30);
    }
    scene.run(ticks(1));

    std::erase_if(scene.events, [&](const Event& e) { return e.kind != EventKind::ContactBegin || e.a == floor; });
    ASSERT_EQ(scene.events.size(), riders);
    for (const Event& landing : scene.events) EXPECT_NEAR(landing.speed, std::sqrt(2 * 9.81 * 3), 9.81 / GetParam());
}

TEST_P(CharacterRiding, AHeavyBodyDoesNotMoveARider) {
    CharacterScene scene({}, {}, settings());
    add_ice(scene);
    scene.world.add_body({.shape = shape_of(Box{{0.5F, 0.1F, 0.5F}}), .position = {0, -0.1, 0}, .mass = 5}).value();
    const BodyId truck = *scene.world.add_body({.shape = shape_of(Box{{1, 0.5F, 1}}),
                                                .position = {-3, 0.9, 0},
                                                .velocity = {5, 0, 0},
                                                .mass = 2000,
                                                .gravity_scale = 0});
    scene.run(ticks(2));
    EXPECT_THAT(scene.at(), is_at(0, 0, 0, 5e-3));
    EXPECT_LT(scene.world.state(truck).position.x, -1.29);
}

TEST_P(CharacterRiding, ASavedRideGoesOnBitForBit) {
    CharacterScene scene({-1, 0.5, 0}, {}, settings());
    add_ice(scene);
    add_deck(scene, 60, 4);
    for (int round = 0; round < 12; ++round) {
        scene.walk({round % 2 == 0 ? 3.0F : -3.0F, 0, 0}, 1, round == 5 ? 3 : 0);
        World restored = World::restore(scene.world.save()).value();
        scene.run(ticks(0.2));
        for (int tick = 0; tick < ticks(0.2); ++tick) restored.step();
        ASSERT_EQ(restored.hash(), scene.world.hash()) << round;
    }
}

INSTANTIATE_TEST_SUITE_P(Hz, CharacterRiding, testing::Values(20, 60, 240), testing::PrintToStringParamName());

}  // namespace
}  // namespace tumble::physics
