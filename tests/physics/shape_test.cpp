#include "tests/physics/test_scene.hpp"

namespace tumble::physics {
namespace {

/// The moment of inertia about an axis through the centre, at a density of 1.
double moment_of(const ShapeRef& solid, Vec3 axis) {
    TestScene scene(weightless);
    const BodyId body = scene.add({.shape = solid, .density = 1});
    must(scene.world.apply_torque(body, axis * 0.06F));
    scene.run(1);
    return 0.001 / dot(scene[body].angular_velocity, axis);
}

TEST(Shapes, HaveTheInertiaOfTheirSolid) {
    const Vec3 x{1, 0, 0}, y{0, 1, 0}, diagonal = normalized(Vec3{1, 1, 0});
    EXPECT_NEAR(moment_of(ball(1), x), 8 * pi / 15, 1e-4);
    EXPECT_NEAR(moment_of(block(1, 2, 3), x), 48 * 13 / 3.0, 1e-3);
    EXPECT_NEAR(moment_of(shape(Hull{corners_of({1, 2, 3})}), x), 48 * 13 / 3.0, 1e-3);
    EXPECT_NEAR(moment_of(shape(Cylinder{1, 2}), y), 2 * pi, 1e-4);
    EXPECT_NEAR(moment_of(shape(Cylinder{1, 2}), x), 4 * pi * (3 + 16) / 12, 1e-3);

    const ShapeRef slanted = shape(Capsule{-diagonal, diagonal, 1});
    EXPECT_NEAR(moment_of(slanted, diagonal), pi + 8 * pi / 15, 1e-3);
    EXPECT_NEAR(moment_of(slanted, {0, 0, 1}), 2 * pi * 7 / 12 + 4 * pi / 3 * (0.4 + 1 + 0.75), 1e-3);
}

TEST(Shapes, ACompoundHasTheFullInertiaTensorOfItsParts) {
    const Box part{splat(0.5F)};
    const ShapeRef stairs = shape(Compound{{{part, {0, 0, 0}}, {part, {1, 1, 0}}, {part, {2, 2, 0}}}});
    EXPECT_NEAR(moment_of(stairs, normalized(Vec3{1, 1, 0})), 0.5, 1e-4);
    EXPECT_NEAR(moment_of(stairs, normalized(Vec3{1, -1, 0})), 4.5, 1e-3);

    TestScene scene(weightless);
    const BodyId body = scene.add({.shape = stairs, .angular_velocity = {0, 0, pi}});
    scene.run(60);
    EXPECT_TRUE(near(scene[body].position, {2, 2, 0}, 1e-3)) << "half a turn about the centre of mass";
}

TEST(Shapes, AHullIgnoresRepeatedAndInnerPoints) {
    std::vector<Vec3> points = corners_of(splat(0.5F));
    points.insert(points.end(), {points[0], points[3], {}, {0.25F, 0.5F, 0}, {0.5F, 0.5F, 0}});
    EXPECT_NEAR(moment_of(shape(Hull{points}), {0, 0, 1}), 1 / 6.0, 1e-5);
}

TEST(Shapes, AnAabbNeverTurns) {
    TestScene scene(weightless);
    const BodyId body = scene.add({.shape = shape(Aabb{splat(0.5F)}), .angular_velocity = {1, 2, 3}, .mass = 1});
    must(scene.world.apply_impulse(body, {1, 0, 0}, DVec3{0, 0.5, 0}));
    scene.run(30);
    EXPECT_EQ(scene[body].rotation, Quat{});
    EXPECT_TRUE(near(scene[body].velocity, {1, 0, 0}, 1e-9));
}

TEST(Shapes, EverySolidComesToRestOnEveryGround) {
    const std::vector<std::pair<ShapeRef, DVec3>> grounds{
        {shape(Plane{}), {}},
        {block(100, 1, 100), {0, -1, 0}},
        {shape(Hull{corners_of({20, 0.5F, 20})}), {0, -0.5, 0}},
        {shape(Cylinder{20, 1}), {0, -1, 0}},
        {flat_grid(120, 0.3F), {}},
        {shape(HeightField{{41, std::vector<float>(41)}, 1}), {-20, 0, -20}}};
    for (const auto& [ground, position] : grounds) {
        for (const auto& [name, solid] : solids()) {
            TestScene scene;
            scene.fix(ground, position);
            const BodyId body = scene.add({.shape = solid, .position = {-4.3, 1.5, 0.2}});
            scene.run(120);
            EXPECT_TRUE(near(scene[body].position, {-4.3, 0.5, 0.2}, 0.005)) << name << " on " << position;
            EXPECT_TRUE(scene[body].asleep) << name << " on " << position;
        }
    }
}

TEST(Shapes, EveryPairCollidesAndKeepsMomentum) {
    for (const auto& [first, first_solid] : solids()) {
        for (const auto& [second, second_solid] : solids()) {
            TestScene scene(weightless);
            const BodyId a =
                scene.add({.shape = first_solid, .position = {-2, 0, 0}, .velocity = {2, 0, 0}, .mass = 1});
            const BodyId b = scene.add({.shape = second_solid, .mass = 3});
            scene.run(90);
            EXPECT_TRUE(near(scene[a].velocity + scene[b].velocity * 3, {2, 0, 0}, 1e-4)) << first << " on " << second;
            EXPECT_TRUE(near(scene[b].velocity, {0.5, 0, 0}, 0.02)) << first << " on " << second;
        }
    }
}

void expect_smooth_slide(TestScene& scene, const NamedShape& slider, DVec3 velocity) {
    const DVec3 start{-4, 0.25, 0.1};
    const BodyId body = scene.add({.shape = slider.shape, .position = start, .velocity = velocity, .friction = 0});
    double hop = 0;
    scene.run(120, [&] { hop = std::max(hop, scene[body].velocity.y); });
    EXPECT_LT(hop, 0.01) << slider.name << " at " << velocity;
    EXPECT_TRUE(near(scene[body].position, start + velocity * 2, 0.005)) << slider.name << " at " << velocity;
}

constexpr std::array<DVec3, 4> slide_velocities{{{0.2, 0, 0}, {1.5, 0, 0.3}, {3.75, 0, 0}, {5, 0, 2}}};

TEST(Shapes, NothingBumpsOnTheInnerEdgesOfAMesh) {
    const ShapeRef ground = flat_grid(40, 0.5F);
    for (const NamedShape& slider : solids(0.25F)) {
        for (const DVec3 velocity : slide_velocities) {
            TestScene scene;
            scene.fix(ground);
            expect_smooth_slide(scene, slider, velocity);
        }
    }
}

TEST(Shapes, NothingBumpsBetweenFlushTiles) {
    for (const ShapeRef& tile : {cube(0.5F), shape(Hull{corners_of(splat(0.5F))})}) {
        for (const NamedShape& slider : solids(0.25F)) {
            for (const DVec3 velocity : slide_velocities) {
                TestScene scene;
                for (int x = -5; x < 8; ++x) {
                    for (int z = -1; z < 6; ++z) scene.fix(tile, {1.0 * x, -0.5, 1.0 * z});
                }
                expect_smooth_slide(scene, slider, velocity);
            }
        }
    }
}

TEST(Shapes, NothingBumpsBetweenFlushCratesThatAreFreeToMove) {
    for (const NamedShape& slider : {NamedShape{"sphere", ball(0.25F)}, {"box", cube(0.25F)}}) {
        TestScene scene;
        scene.fix(shape(Plane{}), {0, -1, 0});
        for (int x = -5; x < 8; ++x) scene.add({.shape = cube(0.5F), .position = {1.0 * x, -0.5, 0}});
        expect_smooth_slide(scene, slider, {4, 0, 0});
    }
}

TEST(Shapes, ABoxSlidesThroughTheFoldOfAShallowValley) {
    // With no friction it climbs the far side until its speed has become height.
    TestScene scene;
    scene.fix(grid(40, 1, [](float x, float) { return std::max(x, 0.0F) * 0.05F; }));
    const BodyId box =
        scene.add({.shape = cube(0.25F), .position = {-2, 0.25, 0.3}, .velocity = {3, 0, 0}, .friction = 0});
    double highest = 0;
    scene.run(480, [&] { highest = std::max(highest, scene[box].position.y); });
    EXPECT_NEAR(highest, 0.25 + 9 / (2 * gravity), 0.01);
}

TEST(FlatWorlds, KeepBodiesInTheirPlane) {
    TestScene scene({.dimensions = 2});
    scene.add_floor();
    const std::vector<ShapeRef> shapes{shape(Hull{{{-0.5F, 0, 0}, {0.5F, 0, 0}, {0, 0.8F, 0}}}), ball(0.4F),
                                       block(0.4F, 0.4F, 0.01F), shape(Capsule{{-0.3F, 0, 0}, {0.3F, 0, 0}, 0.2F})};
    std::vector<BodyId> bodies;
    for (std::size_t i = 0; i < 12; ++i) {
        const auto place = static_cast<double>(i);
        bodies.push_back(scene.add({.shape = shapes[i % 4], .position = {0.2 * std::sin(place), 1 + 1.2 * place, 0}}));
        must(scene.world.apply_impulse(bodies.back(), {0, 0, 50}, DVec3{1, 1, 1}));
    }
    scene.run(400);
    for (const BodyId body : bodies) {
        EXPECT_EQ(scene[body].position.z, 0);
        EXPECT_EQ(std::hypot(scene[body].rotation.x, scene[body].rotation.y), 0);
        EXPECT_GT(scene[body].position.y, -0.01);
    }
}

TEST(FlatWorlds, APolygonWeighsAsAPrismOneMetreDeep) {
    TestScene scene({.dimensions = 2});
    EXPECT_NEAR(scene.world.mass(scene.add({.shape = shape(Hull{{{0, 0, 0}, {3, 0, 0}, {0, 2, 0}}})})), 3000, 0.01);
}

}  // namespace
}  // namespace tumble::physics
