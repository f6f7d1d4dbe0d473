#include "tests/character/character_scene.hpp"

namespace tumble::physics {
namespace {

enum class Construction { OfBoxes, OfPlanes, OfTriangles };

/// A floor, and a slope that rises along X from x = 1.
void add_slope(CharacterScene& scene, Construction construction, float angle) {
    const Vec3 along{std::cos(angle), std::sin(angle), 0}, normal{-along.y, along.x, 0}, foot{1, 0, 0};
    if (construction == Construction::OfBoxes) {
        scene.add_floor();
        add_static(scene.world, Box{{20, 1, 20}}, widen(foot + along * 15 - normal), rotation_by({0, 0, angle}));
    } else if (construction == Construction::OfPlanes) {
        add_static(scene.world, Plane{});
        add_static(scene.world, plane_through(widen(foot), normal));
    } else {
        std::vector<Vec3> outline{{-20, 0, 0}};
        for (int i = 0; i < 80; ++i) outline.push_back(foot + along * (0.25F * static_cast<float>(i)));
        add_static(scene.world, extruded(outline));
    }
}

/// A floor, and stairs along X from x = 1 that end in a landing.
void add_stairs(CharacterScene& scene, Construction construction, float rise, int count = 1, float tread = 0.3F) {
    std::vector<Vec3> outline{{-20, 0, 0}};
    for (int i = 0; i < count; ++i) {
        const Vec3 foot{1 + tread * static_cast<float>(i), rise * static_cast<float>(i), 0};
        outline.insert(outline.end(), {foot, foot + Vec3{0, rise, 0}});
        if (construction == Construction::OfBoxes)
            add_static(scene.world, Box{{15, 1, 4}}, widen(foot + Vec3{15, rise - 1, 0}));
    }
    outline.push_back(outline.back() + Vec3{30, 0, 0});
    construction == Construction::OfBoxes ? scene.add_floor() : add_static(scene.world, extruded(outline));
}

TEST(Character, FallsOnAParabolaAndLands) {
    CharacterScene scene({0, 5, 0});
    scene.add_floor();
    scene.run(30);
    EXPECT_NEAR(scene.at().y, 5 - 9.81 / 8, 1e-4);
    EXPECT_FALSE(scene.state().grounded);
    scene.run(60);
    EXPECT_THAT(scene.at(), is_at(0, 0, 0, 1e-3));
    EXPECT_TRUE(scene.state().grounded);
}

TEST(Character, KeepsItsVelocityOverSeamsFarFromTheOrigin) {
    CharacterScene scene({1e5, 0, 0});
    for (int i = 0; i < 12; ++i) add_static(scene.world, Box{{0.5F, 0.5F, 5}}, {1e5 + i, -0.5, 0});
    scene.walk({3, 7, 1}, 180);
    EXPECT_THAT(scene.at(), is_at(1e5 + 9, 0, 3, 1e-3));
    EXPECT_EQ(scene.airborne_ticks, 0);
}

TEST(Character, JumpsOnceAndOnlyFromTheGround) {
    CharacterScene scene;
    scene.add_floor();
    scene.walk({}, 20, 5);
    scene.walk({}, 50, 5);
    EXPECT_NEAR(scene.highest, 25 / (2 * 9.81), 3e-3);
    scene.walk({}, 30);
    EXPECT_EQ(scene.airborne_ticks, 0);
}

TEST(Character, ACeilingEndsAJump) {
    CharacterScene scene;
    scene.add_floor();
    add_static(scene.world, Plane{{0, -1, 0}, 2});
    scene.walk({}, 20, 8);
    EXPECT_NEAR(scene.highest, 0.2, 2e-3);
    EXPECT_TRUE(scene.state().grounded);
}

TEST(Character, ClimbsAt44DegreesAndNotAt46) {
    for (const Construction construction : {Construction::OfBoxes, Construction::OfPlanes, Construction::OfTriangles}) {
        for (const Vec3 velocity : {Vec3{0.5F, 0, 0}, Vec3{2, 0, 0.7F}, Vec3{8, 0, 0}}) {
            SCOPED_TRACE(testing::Message() << static_cast<int>(construction) << velocity);
            const int ticks = static_cast<int>(240 / velocity.x);
            CharacterScene gentle, steep;
            add_slope(gentle, construction, 44 * degree);
            gentle.walk(velocity, ticks);
            EXPECT_NEAR(gentle.at().x, 4, 0.01);
            EXPECT_NEAR(gentle.at().y, 3 * std::tan(44 * degree) + 0.3 / std::cos(44 * degree) - 0.3, 0.02);
            EXPECT_EQ(gentle.airborne_ticks, 0);
            gentle.walk(-velocity, ticks);
            EXPECT_THAT(gentle.at(), is_at(0, 0, 0, 0.02));
            EXPECT_EQ(gentle.airborne_ticks, 0);

            add_slope(steep, construction, 46 * degree);
            steep.walk(velocity, ticks);
            EXPECT_LT(steep.highest, 0.005);
            EXPECT_NEAR(steep.at().z, velocity.z * ticks / 60, 0.02);
            EXPECT_EQ(steep.airborne_ticks, 0);
        }
    }
}

TEST(Character, StandsAt44DegreesAndSlidesAt46) {
    for (const Construction construction : {Construction::OfBoxes, Construction::OfPlanes, Construction::OfTriangles}) {
        SCOPED_TRACE(static_cast<int>(construction));
        CharacterScene gentle({4, 3.5, 0}), steep({4, 3.5, 0});
        add_slope(gentle, construction, 44 * degree);
        gentle.run(60);
        const DVec3 landed = gentle.at();
        gentle.run(600);
        EXPECT_EQ(gentle.at(), landed);
        EXPECT_NEAR(landed.x, 4, 1e-3);

        add_slope(steep, construction, 46 * degree);
        steep.walk({1, 0, 0}, 180);
        EXPECT_NEAR(steep.at().y, 0, 2e-3);
        for (int tick = 0; tick < 600; ++tick) steep.walk({3, 0, 0}, 1, 3);
        EXPECT_LT(steep.at().y, 9 / (2 * 9.81) + 0.01);
    }
}

TEST(Character, ClimbsAStep1CmUnderItsLimitAndNot3CmOver) {
    for (const Construction construction : {Construction::OfBoxes, Construction::OfTriangles}) {
        for (const float limit : {0.04F, 0.3F, 0.5F}) {
            for (const float radius : {0.2F, 0.3F, 0.5F}) {
                for (const Vec3 velocity : {Vec3{0.25F, 0, 0}, Vec3{2, 0, 2}, Vec3{10, 0, 0}}) {
                    SCOPED_TRACE(testing::Message()
                                 << static_cast<int>(construction) << ' ' << limit << ' ' << radius << velocity);
                    const int ticks = static_cast<int>(120 / velocity.x);
                    CharacterScene low({}, {limit}, {}, radius), high({}, {limit}, {}, radius);
                    add_stairs(low, construction, limit - 0.01F);
                    low.walk(velocity, ticks);
                    EXPECT_THAT(low.at(), is_at(2, limit - 0.01, velocity.z, 0.02));
                    EXPECT_EQ(low.airborne_ticks, 0);

                    add_stairs(high, construction, limit + 0.03F);
                    high.walk(velocity, ticks);
                    EXPECT_LT(high.highest, 0.005);
                    EXPECT_LT(high.at().x, 1);
                }
            }
        }
    }
}

TEST(Character, WalksUpAndDownStairsWithoutLeavingThem) {
    for (const Construction construction : {Construction::OfBoxes, Construction::OfTriangles}) {
        for (const float speed : {1.0F, 6.0F}) {
            SCOPED_TRACE(testing::Message() << static_cast<int>(construction) << ' ' << speed);
            CharacterScene scene;
            add_stairs(scene, construction, 0.25F, 10, 0.22F);
            scene.walk({speed, 0, 0}, static_cast<int>(300 / speed));
            EXPECT_THAT(scene.at(), is_at(5, 2.5, 0, 0.05));
            EXPECT_EQ(scene.airborne_ticks, 0);
            scene.walk({-speed, 0, 0}, static_cast<int>(300 / speed));
            EXPECT_THAT(scene.at(), is_at(0, 0, 0, 0.05));
            EXPECT_EQ(scene.airborne_ticks, 0);
        }
    }
}

TEST(Character, CrossesHillsAtItsOwnSpeedAtAnyTickRate) {
    HeightField hills{std::vector(60, std::vector<float>(60)), 0.5F};
    for (int z = 0; z < 60; ++z) {
        for (int x = 0; x < 60; ++x) hills.heights[z][x] = static_cast<float>(std::sin(0.35 * x) * std::sin(0.3 * z));
    }
    for (const int rate : {10, 60, 500}) {
        CharacterScene scene({2, 1.1, 2}, {}, {.tick_rate = static_cast<double>(rate)});
        add_static(scene.world, hills);
        scene.run(rate);
        scene.walk({5, 0, 3}, 5 * rate);
        EXPECT_THAT(scene.at(), is_at(27, scene.at().y, 17, 0.01)) << rate;
        EXPECT_EQ(scene.airborne_ticks, 0) << rate;
    }
}

TEST(Character, StepsOverALogAndFallsOffACliff) {
    CharacterScene scene;
    add_static(scene.world, Box{{3, 1, 3}}, {0, -1, 0});
    add_static(scene.world, Capsule{{0, 0, -2}, {0, 0, 2}, 0.12F}, {1, 0.12, 0});
    scene.walk({1, 0, 0}, 150);
    EXPECT_THAT(scene.at(), is_at(2.5, 0, 0, 0.02));
    scene.run(120);
    EXPECT_LT(scene.at().y, -3);
    EXPECT_FALSE(scene.state().grounded);
}

TEST(Character, DoesNotStepIntoAGapLowerThanItself) {
    CharacterScene scene;
    add_stairs(scene, Construction::OfBoxes, 0.2F);
    add_static(scene.world, Plane{{0, -1, 0}, 1.9F});
    scene.walk({2, 0, 0}, 120);
    EXPECT_LT(scene.at().x, 1);
    EXPECT_LT(scene.highest, 0.1);
}

TEST(Character, SlidesAlongAWallAndStopsInACorner) {
    CharacterScene scene;
    scene.add_floor();
    for (int i = 0; i < 8; ++i) add_static(scene.world, Box{{0.5F, 2, 0.5F}}, {1.5, 2, i - 1.0});
    add_static(scene.world, plane_through({1, 0, 5}, {0.5F, 0, -1}));
    scene.walk({2, 0, 2}, 90);
    EXPECT_THAT(scene.at(), is_at(0.7, 0, 3, 2e-3));
    scene.run(90);
    const DVec3 corner = scene.at();
    EXPECT_THAT(corner, is_at(0.7, 0, 5 - 0.15 - 0.3 * std::sqrt(1.25), 3e-3));
    scene.run(60);
    EXPECT_THAT(scene.at() - corner, is_at(0, 0, 0, 1e-5));
}

TEST(Character, StandsWedgedBetweenSteepSlopesAndJumpsOut) {
    CharacterScene scene({0.3, 2, 0});
    for (const float side : {-1.0F, 1.0F}) add_static(scene.world, Plane{{side * 2, 1, 0}, 0});
    scene.run(120);
    EXPECT_THAT(scene.at(), is_at(0, 0.3 * std::sqrt(5.0) - 0.3, 0, 3e-3));
    scene.walk({0, 0, 1}, 60);
    EXPECT_EQ(scene.airborne_ticks, 0);
    scene.walk({}, 15, 5);
    EXPECT_GT(scene.at().y, 1.2);
}

TEST(Character, NeverLeavesAClosedRoomOrEntersItsClutter) {
    Rng rng(5);
    CharacterScene scene({0, 2.5, 0});
    const ShapeRef slimmer = shape_of(Capsule{{0, 0.3F, 0}, {0, 1.5F, 0}, 0.2995F});
    add_static(scene.world, extruded({{-4, 5, 0}, {-4, 0, 0}, {0, -0.5F, 0}, {4, 0.5F, 0}, {4, 5, 0}, {-4, 5, 0}}));
    for (const float side : {-1.0F, 1.0F}) add_static(scene.world, Plane{{0, 0, side}, 3.5F});
    for (int i = 0; i < 30; ++i) {
        const DVec3 place{rng.between(-4, 4), rng.between(-0.3F, 0.7F), rng.between(-4, 4)};
        add_static(scene.world, rng.solid(i % 6, 0.7F), place, rng.rotation());
    }
    for (int move = 0; move < 400; ++move) {
        scene.walk(rng.within(move % 10 == 0 ? 100 : 6), 0, move % 3 == 0 ? 6 : 0);
        for (int tick = 0; tick < 15; ++tick) {
            scene.run(1);
            ASSERT_THAT(*scene.world.overlap(slimmer, scene.at(), {}, {.ignore = scene.player}), testing::IsEmpty());
            ASSERT_LT(max_component(abs(scene.at())), 4);
        }
    }
}

TEST(Character, WalksClimbsAndJumpsIn2d) {
    CharacterScene scene({}, {}, {.dimensions = 2});
    add_static(scene.world, Box{{20, 0.5F, 0.01F}}, {0, -0.5, 0});
    add_static(scene.world, Hull{{{1, 0, 0}, {1, 0.29F, 0}, {2, 0.29F, 0}, {3, 1, 0}, {6, 1, 0}, {6, 0, 0}}});
    scene.walk({2, 0, 5}, 120);
    EXPECT_THAT(scene.at(), is_at(4, 1, 0, 0.02));
    scene.walk({}, 60, 4);
    EXPECT_NEAR(scene.highest, 1 + 16 / (2 * 9.81), 3e-3);
}

TEST(Character, UpIsAgainstGravity) {
    CharacterScene scene({}, {}, {.gravity = {0, 9.81, 0}});
    add_static(scene.world, Plane{{0, -1, 0}, 3});
    scene.walk({1, 0, 0}, 60);
    EXPECT_THAT(scene.at(), is_at(1, 1.2, 0, 2e-3));
    EXPECT_TRUE(scene.state().grounded);
}

}  // namespace
}  // namespace tumble::physics
