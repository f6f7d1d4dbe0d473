#include "tests/character/character_scene.hpp"

namespace tumble::physics {
namespace {

class CharacterOnTerrain : public AtTickRates {};

/// A sharp ridge across X at x = 1.5.
Hull ridge(float height, float half_width) {
    Hull hull;
    for (const float z : {-9.0F, 9.0F}) {
        hull.points.insert(hull.points.end(),
                           {{1.5F - half_width, 0, z}, {1.5F, height, z}, {1.5F + half_width, 0, z}});
    }
    return hull;
}

/// A pyramid that stands on its tip at the origin.
Mesh pit(std::uint32_t sides, float depth) {
    Mesh mesh{.vertices = {{}}};
    for (std::uint32_t i = 0; i < sides; ++i) {
        const float angle = (360.0F * static_cast<float>(i) / static_cast<float>(sides) + 7) * degree;
        mesh.vertices.push_back({3 * std::cos(angle), depth, -3 * std::sin(angle)});
        mesh.triangles.push_back({0, i + 1, (i + 1) % sides + 1});
    }
    return mesh;
}

TEST_P(CharacterOnTerrain, CrossesARidgeLowerThanAStepAndNoHigherOne) {
    for (const float radius : {0.15F, 0.3F, 0.5F}) {
        for (const auto& [height, half_width] :
             {std::pair{0.02F, 0.005F}, {0.05F, 0.04F}, {0.28F, 0.2F}, {0.28F, 0.01F}, {0.34F, 0.2F}, {0.34F, 0.02F}}) {
            for (const Vec3 velocity : {Vec3{1, 0, 0}, Vec3{4, 0, 3}}) {
                SCOPED_TRACE(testing::Message() << radius << ' ' << height << ' ' << half_width << velocity);
                CharacterScene scene({}, {}, settings(), radius);
                scene.add_floor();
                add_static(scene.world, ridge(height, half_width));
                scene.walk(velocity, ticks(3 / velocity.x));
                EXPECT_EQ(scene.airborne_ticks, 0);
                if (height < 0.3F) {
                    EXPECT_NEAR(scene.at().x, 3, 0.15);
                } else {
                    EXPECT_LT(scene.at().x, 1.5);
                    EXPECT_LT(scene.highest, 0.005);
                }
            }
        }
    }
}

TEST_P(CharacterOnTerrain, MountsAKerbAtAnyAngle) {
    for (const float radius : {0.15F, 0.5F}) {
        for (const float height : {0.05F, 0.15F, 0.29F}) {
            for (const float across : {0.05F, 0.3F}) {
                CharacterScene scene({}, {}, settings(), radius);
                scene.add_floor();
                add_static(scene.world, Box{{5, height / 2, 50}}, {5.01 + radius, height / 2, 0});
                scene.walk({across, 0, 4}, ticks((radius + 0.05) / across));
                EXPECT_NEAR(scene.at().y, height, 2e-3) << radius << ' ' << across;
            }
        }
    }
}

TEST_P(CharacterOnTerrain, StandsInAnyPitAndJumpsOut) {
    for (const std::uint32_t sides : {3U, 4U, 5U, 40U}) {
        for (const float depth : {3.5F, 15.0F}) {
            SCOPED_TRACE(testing::Message() << sides << ' ' << depth);
            CharacterScene scene({0.15, 5, 0.1}, {}, settings());
            add_static(scene.world, pit(sides, depth));
            scene.run(ticks(2));
            scene.walk({}, ticks(0.5));
            EXPECT_EQ(scene.airborne_ticks, 0);
            const double bottom = scene.at().y;
            scene.walk({}, ticks(0.5), 5);
            EXPECT_NEAR(scene.at().y - bottom, 2.5 - 9.81 / 8, 2e-3);
        }
    }
}

TEST_P(CharacterOnTerrain, ComesUpOutOfAFloorOfManyPieces) {
    for (const double depth : {0.2, 0.55, 1.4}) {
        for (const bool tiled : {false, true}) {
            CharacterScene scene({0.3, -depth, 0.2}, {}, settings());
            if (tiled) {
                for (int x = -2; x <= 2; ++x) {
                    for (int z = -2; z <= 2; ++z)
                        add_static(scene.world, Box{{0.25F, 1, 0.25F}}, {x / 2.0, -1, z / 2.0});
                }
            } else {
                add_static(scene.world, HeightField{std::vector(9, std::vector<float>(9)), 0.5F}, {-2, 0, -2});
            }
            scene.run(ticks(1));
            EXPECT_THAT(scene.at(), is_at(0.3, 0, 0.2, 0.06)) << depth << ' ' << tiled;
            EXPECT_NEAR(scene.at().y, 0, 2e-3);
            EXPECT_TRUE(scene.state().grounded);
        }
    }
}

TEST_P(CharacterOnTerrain, WalksThroughRubbleAtItsOwnSpeed) {
    for (const float density : {300.0F, 2500.0F}) {
        Rng rng(3);
        CharacterScene scene({}, {}, settings());
        scene.add_floor();
        for (int row = 0; row < 12; ++row) {
            for (int column = -2; column <= 2; ++column) {
                const float size = rng.between(0.02F, 0.09F);
                const ShapeRef shape = rng.below(3) == 0 ? shape_of(Sphere{size}) : shape_of(Box{splat(size)});
                const DVec3 place{1 + 0.3 * row, size, 0.25 * column + rng.between(-0.03F, 0.03F)};
                scene.world.add_body({.shape = shape, .position = place, .density = density}).value();
            }
        }
        for (int tick = 0; tick < ticks(4); ++tick) {
            scene.walk({1.5F, 0, 0}, 1);
            const DVec3 velocity = scene.state().velocity;
            ASSERT_LT(std::hypot(velocity.x, velocity.z), 1.1 * 1.5) << density;
        }
        EXPECT_GT(scene.at().x, 0.9 * 6) << density;
    }
}

TEST_P(CharacterOnTerrain, AFastThinWallTakesItAlong) {
    for (const double speed : {10, 50}) {
        CharacterScene scene({}, {}, settings());
        scene.add_floor();
        scene.add_kinematic(Box{{0.02F, 2, 3}}, {-3, 2, 0}, {speed, 0, 0});
        scene.run(ticks(1));
        EXPECT_THAT(scene.at(), is_at(speed - 3 + 0.32, 0, 0, 2e-3));
    }
}

TEST_P(CharacterOnTerrain, KeepsTouchingWhatItPushes) {
    CharacterScene scene({}, {}, settings());
    scene.add_floor();
    const BodyId crate = scene.add_crate({1.5, 0.5, 0}, 20);
    scene.walk({2, 0, 0}, ticks(3));
    EXPECT_GT(scene.at().x, 5);
    EXPECT_NEAR(scene.world.state(crate).position.x - scene.at().x, 0.8, 2e-3);
}

TEST_P(CharacterOnTerrain, DoesNotFollowABouncyBallIntoTheWallThatItHits) {
    CharacterScene scene({}, {}, settings());
    scene.add_floor();
    add_static(scene.world, Plane{{-1, 0, 0}, 3});
    const BodyId ball = *scene.world.add_body(
        {.shape = shape_of(Sphere{0.35F}), .position = {1, 0.35, 0}, .mass = 2, .restitution = 0.5F});
    scene.walk({5, 0, 0}, ticks(2));
    EXPECT_THAT(scene.world.state(ball).position, is_at(2.65, 0.35, 0, 0.01));
    EXPECT_THAT(scene.at(), is_at(2, 0, 0, 0.01));
}

INSTANTIATE_TEST_SUITE_P(Hz, CharacterOnTerrain, testing::Values(20, 60, 240), testing::PrintToStringParamName());

}  // namespace
}  // namespace tumble::physics
