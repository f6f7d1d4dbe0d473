#include "tests/geometry/stage.hpp"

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
                Stage stage({}, {}, settings(), radius);
                stage.add_floor();
                add_static(stage.world, ridge(height, half_width));
                stage.walk(velocity, ticks(3 / velocity.x));
                EXPECT_EQ(stage.airborne_ticks, 0);
                if (height < 0.3F) {
                    EXPECT_NEAR(stage.at().x, 3, 0.15);
                } else {
                    EXPECT_LT(stage.at().x, 1.5);
                    EXPECT_LT(stage.highest, 0.005);
                }
            }
        }
    }
}

TEST_P(CharacterOnTerrain, MountsAKerbAtAnyAngle) {
    for (const float radius : {0.15F, 0.5F}) {
        for (const float height : {0.05F, 0.15F, 0.29F}) {
            for (const float across : {0.05F, 0.3F}) {
                Stage stage({}, {}, settings(), radius);
                stage.add_floor();
                add_static(stage.world, Box{{5, height / 2, 50}}, {5.01 + radius, height / 2, 0});
                stage.walk({across, 0, 4}, ticks((radius + 0.05) / across));
                EXPECT_NEAR(stage.at().y, height, 2e-3) << radius << ' ' << across;
            }
        }
    }
}

TEST_P(CharacterOnTerrain, StandsInAnyPitAndJumpsOut) {
    for (const std::uint32_t sides : {3U, 4U, 5U, 40U}) {
        for (const float depth : {3.5F, 15.0F}) {
            SCOPED_TRACE(testing::Message() << sides << ' ' << depth);
            Stage stage({0.15, 5, 0.1}, {}, settings());
            add_static(stage.world, pit(sides, depth));
            stage.run(ticks(2));
            stage.walk({}, ticks(0.5));
            EXPECT_EQ(stage.airborne_ticks, 0);
            const double bottom = stage.at().y;
            stage.walk({}, ticks(0.5), 5);
            EXPECT_NEAR(stage.at().y - bottom, 2.5 - 9.81 / 8, 2e-3);
        }
    }
}

TEST_P(CharacterOnTerrain, ComesUpOutOfAFloorOfManyPieces) {
    for (const double depth : {0.2, 0.55, 1.4}) {
        for (const bool tiled : {false, true}) {
            Stage stage({0.3, -depth, 0.2}, {}, settings());
            if (tiled) {
                for (int x = -2; x <= 2; ++x) {
                    for (int z = -2; z <= 2; ++z)
                        add_static(stage.world, Box{{0.25F, 1, 0.25F}}, {x / 2.0, -1, z / 2.0});
                }
            } else {
                add_static(stage.world, HeightField{std::vector(9, std::vector<float>(9)), 0.5F}, {-2, 0, -2});
            }
            stage.run(ticks(1));
            EXPECT_THAT(stage.at(), is_at(0.3, 0, 0.2, 0.06)) << depth << ' ' << tiled;
            EXPECT_NEAR(stage.at().y, 0, 2e-3);
            EXPECT_TRUE(stage.state().grounded);
        }
    }
}

TEST_P(CharacterOnTerrain, WalksThroughRubbleAtItsOwnSpeed) {
    for (const float density : {300.0F, 2500.0F}) {
        Dice dice(3);
        Stage stage({}, {}, settings());
        stage.add_floor();
        for (int row = 0; row < 12; ++row) {
            for (int column = -2; column <= 2; ++column) {
                const float size = dice.between(0.02F, 0.09F);
                const ShapeRef shape = dice.below(3) == 0 ? shape_of(Sphere{size}) : shape_of(Box{splat(size)});
                const DVec3 place{1 + 0.3 * row, size, 0.25 * column + dice.between(-0.03F, 0.03F)};
                stage.world.add_body({.shape = shape, .position = place, .density = density}).value();
            }
        }
        for (int tick = 0; tick < ticks(4); ++tick) {
            stage.walk({1.5F, 0, 0}, 1);
            const DVec3 velocity = stage.state().velocity;
            ASSERT_LT(std::hypot(velocity.x, velocity.z), 1.1 * 1.5) << density;
        }
        EXPECT_GT(stage.at().x, 0.9 * 6) << density;
    }
}

TEST_P(CharacterOnTerrain, AFastThinWallTakesItAlong) {
    for (const double speed : {10, 50}) {
        Stage stage({}, {}, settings());
        stage.add_floor();
        stage.add_mover(Box{{0.02F, 2, 3}}, {-3, 2, 0}, {speed, 0, 0});
        stage.run(ticks(1));
        EXPECT_THAT(stage.at(), is_at(speed - 3 + 0.32, 0, 0, 2e-3));
    }
}

TEST_P(CharacterOnTerrain, KeepsTouchingWhatItPushes) {
    Stage stage({}, {}, settings());
    stage.add_floor();
    const BodyId crate = stage.add_crate({1.5, 0.5, 0}, 20);
    stage.walk({2, 0, 0}, ticks(3));
    EXPECT_GT(stage.at().x, 5);
    EXPECT_NEAR(stage.world.state(crate).position.x - stage.at().x, 0.8, 2e-3);
}

TEST_P(CharacterOnTerrain, DoesNotFollowABouncyBallIntoTheWallThatItHits) {
    Stage stage({}, {}, settings());
    stage.add_floor();
    add_static(stage.world, Plane{{-1, 0, 0}, 3});
    const BodyId ball = *stage.world.add_body(
        {.shape = shape_of(Sphere{0.35F}), .position = {1, 0.35, 0}, .mass = 2, .restitution = 0.5F});
    stage.walk({5, 0, 0}, ticks(2));
    EXPECT_THAT(stage.world.state(ball).position, is_at(2.65, 0.35, 0, 0.01));
    EXPECT_THAT(stage.at(), is_at(2, 0, 0, 0.01));
}

INSTANTIATE_TEST_SUITE_P(Hz, CharacterOnTerrain, testing::Values(20, 60, 240), testing::PrintToStringParamName());

}  // namespace
}  // namespace tumble::physics
