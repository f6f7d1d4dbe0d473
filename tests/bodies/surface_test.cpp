#include "tests/physics/tick_rates.hpp"

namespace tumble::physics {
namespace {

using Surfaces = AtTickRate;
RUN_AT_EACH_TICK_RATE(Surfaces);

BodyId add_belt(TestScene& scene, Vec3 velocity) {
    return scene.add(
        {.shape = block(100, 1, 100), .motion = Motion::Static, .position = {0, -1, 0}, .surface_velocity = velocity});
}

TEST_P(Surfaces, RollingResistanceStopsABallAndABarrel) {
    TestScene scene(at_rate());
    scene.add_floor();
    const BodyId sphere = scene.add({.shape = ball(0.2F),
                                     .position = {0, 0.2, 0},
                                     .velocity = {3, 0, 0},
                                     .angular_velocity = {0, 5, -15},
                                     .rolling_resistance = 0.05F});
    const BodyId barrel = scene.add({.shape = shape(Cylinder{0.3F, 0.5F}),
                                     .position = {0, 0.3, 5},
                                     .rotation = rotation_by({pi / 2, 0, 0}),
                                     .velocity = {3, 0, 0},
                                     .angular_velocity = {0, 0, -10},
                                     .rolling_resistance = 0.05F});
    scene.run(ticks(12));
    // They slow at c g / (1 + I / m r^2).
    EXPECT_NEAR(scene[sphere].position.x, 9 / (2 * 0.05 * gravity / 1.4), 0.1);
    EXPECT_NEAR(scene[barrel].position.x, 9 / (2 * 0.05 * gravity / 1.5), 0.1);
    EXPECT_TRUE(scene[sphere].asleep && scene[barrel].asleep);
}

TEST_P(Surfaces, RollingResistanceHoldsABallOnASlopeBelowItsTangent) {
    for (const double slope : {0.035, 0.07}) {
        TestScene scene(at_rate({.gravity = DVec3{std::sin(slope), -std::cos(slope), 0} * gravity, .sleep = false}));
        scene.add({.shape = shape(Plane{}), .rolling_resistance = 0.05F});
        const BodyId body = scene.add({.shape = ball(0.2F), .position = {0, 0.2, 0}});
        scene.run(ticks(4));
        const double acceleration = std::max(gravity * (std::sin(slope) - 0.05 * std::cos(slope)) / 1.4, 0.0);
        EXPECT_NEAR(scene[body].position.x, 8 * acceleration, 0.01);
    }
}

TEST_P(Surfaces, ABeltBringsACrateToItsSpeedByFriction) {
    TestScene scene(at_rate());
    add_belt(scene, {2, 0, 0});
    const BodyId crate = scene.add({.shape = cube(0.3F), .position = {0, 0.3, 0}});
    scene.run(ticks(2));
    EXPECT_TRUE(near(scene[crate].velocity, {2, 0, 0}, 1e-3));
    EXPECT_NEAR(scene[crate].position.x, 4 - 4 / (2 * 0.6 * gravity), 0.02);
}

TEST_P(Surfaces, ASlowBeltLetsNothingFallAsleepOnIt) {
    TestScene scene(at_rate());
    add_belt(scene, {0.01F, 0, 0});
    const BodyId crate = scene.add({.shape = cube(0.3F), .position = {0, 0.3, 0}});
    scene.run(ticks(5));
    EXPECT_NEAR(scene[crate].position.x, 0.05, 1e-3);
}

TEST_P(Surfaces, ABeltOnADynamicBodyDrivesItLikeATrack) {
    TestScene scene(at_rate());
    scene.add_floor();
    const BodyId tank = scene.add({.shape = block(0.5F, 0.2F, 0.3F),
                                   .position = {0, 0.2, 0},
                                   .rotation = rotation_by({0, pi / 2, 0}),
                                   .surface_velocity = {-1, 0, 0}});
    scene.run(ticks(1));
    EXPECT_TRUE(near(scene[tank].velocity, {0, 0, -1}, 1e-3));
}

TEST_P(Surfaces, AOneWayPlatformIsSolidOnlyFromItsSide) {
    TestScene scene(at_rate());
    scene.add_floor();
    scene.add({.shape = block(3, 0.25F, 3), .motion = Motion::Static, .position = {0, 1.75, 0}, .one_way = {0, 1, 0}});
    const auto thrown = [&](DVec3 from, DVec3 velocity, float gravity_scale = 1) {
        return scene.add({.shape = cube(0.2F), .position = from, .velocity = velocity, .gravity_scale = gravity_scale});
    };
    const BodyId over = thrown({-2, 0.2, 0}, {0, 8, 0}), part_way = thrown({-1, 0.2, 0}, {0, 5.9, 0});
    const BodyId shot_up = thrown({0, 0.2, 0}, {0, 200, 0}), shot_down = thrown({1, 20, 0}, {0, -200, 0});
    const BodyId sideways = thrown({-4, 1.75, 2}, {9, 0, 0}, 0);
    scene.run(ticks(3));
    EXPECT_NEAR(scene[over].position.y, 2.2, 2e-3);
    EXPECT_NEAR(scene[part_way].position.y, 0.2, 2e-3);
    EXPECT_NEAR(scene[shot_up].position.y, 600.2 - 4.5 * gravity, 0.1);
    EXPECT_NEAR(scene[shot_down].position.y, 2.2, 2e-3);
    EXPECT_NEAR(scene[sideways].position.x, 23, 1e-3);
}

TEST_P(Surfaces, EachChildAndEachTriangleHasItsOwnMaterial) {
    const Box slab{{5, 0.5F, 2}};
    const Compound compound{{{.shape = slab, .position = {0, -0.5F, 0}, .friction = 0},
                             {.shape = slab, .position = {10, -0.5F, 0}},
                             {.shape = slab, .position = {20, -0.5F, 0}, .restitution = 0.8F}}};
    Mesh mesh{.materials = {{.friction = 0}, {}, {.restitution = 0.8F}}};
    for (std::uint32_t i = 0; i < 4; ++i) {
        const float x = 10 * static_cast<float>(i) - 5;
        mesh.vertices.insert(mesh.vertices.end(), {{x, 0, -2}, {x, 0, 2}});
        if (i == 3) break;
        mesh.triangles.insert(mesh.triangles.end(), {{2 * i, 2 * i + 1, 2 * i + 2}, {2 * i + 1, 2 * i + 3, 2 * i + 2}});
        mesh.triangle_materials.insert(mesh.triangle_materials.end(), 2, i);
    }
    for (const ShapeRef& ground : {shape(compound), shape(mesh)}) {
        TestScene scene(at_rate());
        scene.fix(ground);
        const BodyId tile =
            scene.add({.shape = block(0.05F, 0.02F, 0.05F), .position = {0, 0.02, 0}, .velocity = {4, 0, 0}});
        const BodyId bouncer = scene.add({.shape = ball(0.1F), .position = {20, 2.1, 0}});
        scene.run(ticks(1));
        EXPECT_NEAR(scene[tile].velocity.x, 4, 1e-3);
        EXPECT_NEAR(peak(scene, 2, [&] { return scene[bouncer].position.y; }), 0.1 + 2 * 0.8 * 0.8, 0.02);
        // It meets the friction within one tick's travel of the edge.
        EXPECT_NEAR(scene[tile].position.x, 5 + 16 / (2 * 0.6 * gravity), 0.06 + 4.0 / GetParam());
    }
}

TEST(Materials, BadOnesAreNamed) {
    Mesh mesh{{{0, 0, 0}, {0, 0, 1}, {1, 0, 0}}, {{0, 1, 2}}, {{.friction = 1}}};
    EXPECT_EQ(make_shape(mesh).error().field, "triangle_materials");
    mesh.triangle_materials = {1};
    EXPECT_EQ(make_shape(mesh).error().field, "triangle_materials[0]");
    mesh.materials.push_back({.restitution = -1});
    EXPECT_EQ(make_shape(mesh).error().field, "materials[1].restitution");
    EXPECT_EQ(make_shape(Compound{{{.shape = Sphere{1}, .friction = -1}}}).error().field, "children[0].friction");
}

TEST_P(Surfaces, AGroupDoesNotCollideWithItself) {
    TestScene scene(at_rate(weightless));
    scene.add({.shape = ball(0.5F), .velocity = {3, 0, 0}, .group = 7});
    const BodyId fellow = scene.add({.shape = ball(0.5F), .position = {2, 0, 0}, .group = 7});
    const BodyId other = scene.add({.shape = ball(0.5F), .position = {4, 0, 0}, .group = 8});
    scene.run(ticks(1.5));
    EXPECT_TRUE(near(scene[fellow].velocity, {}, 0));
    EXPECT_TRUE(near(scene[other].velocity, {1.5, 0, 0}, 0.02));
}

}  // namespace
}  // namespace tumble::physics
