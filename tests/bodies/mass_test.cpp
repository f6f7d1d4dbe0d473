#include "tests/physics/tick_rates.hpp"

namespace tumble::physics {
namespace {

using MassProperties = AtTickRate;
RUN_AT_EACH_TICK_RATE(MassProperties);

constexpr std::array<bool, 3> every_axis{true, true, true}, only_y{false, true, false}, all_but_y{true, false, true};

TEST_P(MassProperties, LockedAxesHold) {
    TestScene scene(at_rate());
    const BodyId body =
        scene.add({.shape = cube(0.5F), .mass = 1, .lock_position = only_y, .lock_rotation = all_but_y});
    must(scene.world.apply_impulse(body, {1, 1, 0}, DVec3{0, 0.5, 0.5}));
    scene.run(ticks(0.5));
    EXPECT_TRUE(near(scene[body].position, {0.5, 0, 0}, 1e-6));
    // 0.5 N m s on a moment of 1/6.
    EXPECT_TRUE(near(scene[body].angular_velocity, {0, 3, 0}, 1e-4));
}

TEST_P(MassProperties, ALockedFeatherCarriesATonne) {
    TestScene scene(at_rate());
    scene.add({.shape = cube(0.5F), .mass = 0.01F, .lock_position = every_axis, .lock_rotation = every_axis});
    const BodyId load = scene.add({.shape = cube(0.4F), .position = {0, 2, 0}, .mass = 1000});
    scene.run(ticks(3));
    EXPECT_TRUE(near(scene[load].position, {0, 0.9, 0}, 2e-3));
}

TEST_P(MassProperties, AnElasticBlowOnALockedBallKeepsEnergyAndTheFreeMomentum) {
    TestScene scene(at_rate(weightless));
    const BodyId slider =
        scene.add({.shape = ball(0.5F), .mass = 1, .friction = 0, .restitution = 1, .lock_position = only_y});
    const BodyId shot =
        scene.add({.shape = ball(0.5F), .position = {-std::sqrt(0.5), 3, 0}, .velocity = {0, -5, 0}, .mass = 1});
    scene.run(ticks(1));
    // At 45 degrees the response is 1 + 1/2, so the impulse is 2 (5 / sqrt 2) / 1.5.
    EXPECT_TRUE(near(scene[slider].velocity, {10.0 / 3, 0, 0}, 0.05));
    EXPECT_TRUE(near(scene[shot].velocity, {-10.0 / 3, -5.0 / 3, 0}, 0.05));
}

TEST_P(MassProperties, APuckThatIsLockedAtTheFloorFeelsNoFriction) {
    TestScene scene(at_rate());
    scene.add_floor();
    const BodyId puck = scene.add({.shape = cube(0.5F),
                                   .position = {0, 0.49, 0},
                                   .velocity = {3, 0, 0},
                                   .lock_position = only_y,
                                   .lock_rotation = all_but_y});
    scene.run(ticks(1));
    EXPECT_TRUE(near(scene[puck].position, {3, 0.49, 0}, 1e-4));
}

TEST_P(MassProperties, ALockHoldsAgainstAJoint) {
    TestScene scene(at_rate());
    const BodyId trolley = scene.add({.shape = cube(0.1F), .mass = 1, .lock_position = only_y});
    const BodyId bob = scene.add({.shape = ball(0.1F), .position = {1, 0, 0}, .mass = 3});
    scene.join({.type = BallJoint{}, .a = bob, .b = trolley});
    // Nothing pushes the pair sideways, so its centre of mass stays over the same spot.
    EXPECT_LT(peak(scene, 2, [&] { return std::abs(scene[trolley].position.x + 3 * scene[bob].position.x - 3); }),
              0.01);
    EXPECT_EQ(scene[trolley].position.y, 0);
    EXPECT_NEAR(length(scene[bob].position - scene[trolley].position), 1, 5e-3);
}

TEST_P(MassProperties, AWeightedBallRightsItself) {
    TestScene scene(at_rate());
    scene.add_floor();
    const BodyId body = scene.add({.shape = ball(0.5F),
                                   .position = {0, 0.5, 0},
                                   .rotation = rotation_by({0, 0, 1.75F}),
                                   .angular_damping = 2,
                                   .center_of_mass = Vec3{0, -0.3F, 0}});
    scene.run(ticks(15));
    EXPECT_TRUE(near(rotate(scene[body].rotation, Vec3{0, 1, 0}), {0, 1, 0}, 0.07));
    EXPECT_NEAR(scene[body].position.y, 0.5, 2e-3);
}

TEST(ChosenInertia, AnImpulseTurnsTheBodyByIt) {
    TestScene scene(weightless);
    const BodyId body =
        scene.add({.shape = ball(1), .mass = 2, .center_of_mass = Vec3{1, 0, 0}, .inertia = Vec3{3, 4, 5}});
    must(scene.world.apply_impulse(body, {0, 10, 0}, DVec3{3, 0, 1}));
    EXPECT_TRUE(near(scene[body].velocity, {0, 5, 0}, 1e-6));
    EXPECT_TRUE(near(scene[body].angular_velocity, {-10.0 / 3, 0, 20.0 / 5}, 1e-5));
}

}  // namespace
}  // namespace tumble::physics
