#include "tests/physics/test_scene.hpp"

namespace tumble::physics {
namespace {

/// Solids that are 2 m tall and centred, most of them far thinner than that.
std::vector<NamedShape> tall_solids() {
    const Compound dumbbell{{{Sphere{0.3F}, {0, 0.7F, 0}}, {Sphere{0.3F}, {0, -0.7F, 0}}, {Cylinder{0.05F, 0.7F}}}};
    return {{"post", block(0.1F, 1, 0.1F)},
            {"cube", cube(1)},
            {"sphere", ball(1)},
            {"capsule", shape(Capsule{{0, -0.85F, 0}, {0, 0.85F, 0}, 0.15F})},
            {"cylinder", shape(Cylinder{0.15F, 1})},
            {"hull", shape(Hull{corners_of({0.2F, 1, 0.1F})})},
            {"dumbbell", shape(dumbbell)}};
}

/// A level height field around the origin, at y = 0.
void add_level_field(TestScene& scene, std::size_t cells, float size) {
    const double half = static_cast<double>(cells) * size / 2;
    scene.fix(shape(HeightField{std::vector(cells + 1, std::vector(cells + 1, 0.0F)), size}), {-half, 0, -half});
}

TEST(Overlap, ASunkBodyRisesStraightOutOfFineAndCoarseTerrain) {
    for (const auto& [name, solid] : tall_solids()) {
        for (const auto& [cells, size] : {std::pair(16U, 0.2F), std::pair(4U, 4.0F)}) {
            for (const double height : {0.7, 0.2}) {
                for (const bool mesh : {false, true}) {
                    TestScene scene(weightless);
                    if (mesh) {
                        scene.fix(flat_grid(cells, size));
                    } else {
                        add_level_field(scene, cells, size);
                    }
                    const BodyId body = scene.add({.shape = solid, .position = {0.001, height, 0.03}});
                    scene.run(25);
                    EXPECT_TRUE(near(scene[body].position, {0.001, 1, 0.03}, 0.02))
                        << name << " from " << height << " in cells of " << size << (mesh ? " of a mesh" : "");
                    EXPECT_TRUE(near(scene[body].velocity, {}, 0.01)) << name;
                }
            }
        }
    }
}

TEST(Overlap, ABodyWhoseCentreIsUnderAHeightFieldComesUp) {
    for (const auto& [name, solid] : tall_solids()) {
        for (const double height : {-0.4, -1.6}) {
            TestScene scene(weightless);
            add_level_field(scene, 8, 0.5F);
            const BodyId body = scene.add({.shape = solid, .position = {0.1, height, 0.2}});
            scene.run(70);
            EXPECT_TRUE(near(scene[body].position, {0.1, 1, 0.2}, 0.02)) << name << " from " << height;
        }
    }
}

TEST(Overlap, ABodyInACaveUnderAHeightFieldStaysThere) {
    TestScene scene;
    add_level_field(scene, 8, 1);
    scene.fix(block(4, 1, 4), {0, -4, 0});
    const BodyId body = scene.add({.shape = cube(0.5F), .position = {0, -2, 0}});
    scene.run(60);
    EXPECT_TRUE(near(scene[body].position, {0, -2.5, 0}, 0.002));
}

TEST(Overlap, ABodyThatIsMostlyUnderAMeshLeavesDownward) {
    TestScene scene(weightless);
    scene.fix(flat_grid(8, 0.5F));
    const BodyId body = scene.add({.shape = block(0.1F, 1, 0.1F), .position = {0.03, -0.6, 0.02}});
    scene.run(20);
    EXPECT_TRUE(near(scene[body].position, {0.03, -1, 0.02}, 0.01));
}

TEST(Overlap, APostInTheSeamOfACompoundRises) {
    TestScene scene;
    const Box tile{{2, 1, 2}};
    scene.fix(shape(Compound{{{tile, {-2, -1, 0}}, {tile, {2, -1, 0}}}}));
    const BodyId body = scene.add({.shape = block(0.1F, 1, 0.1F), .position = {0.01, 0.5, 0}});
    scene.run(20);
    EXPECT_TRUE(near(scene[body].position, {0.01, 1, 0}, 0.02));
}

TEST(Overlap, InTwoDimensionsEveryPairPartsTowardTheNearSide) {
    const auto polygon = [](float x, float y) { return shape(Hull{{{-x, -y, 0}, {x, -y, 0}, {x, y, 0}, {-x, y, 0}}}); };
    const auto disc = [](float radius) {
        return shape(Compound{{{Cylinder{radius, 0.05F}, {}, rotation_by({pi / 2, 0, 0})}}});
    };
    const auto outlines = [&](float half) {
        std::vector<NamedShape> all = solids(half);
        all.insert(all.end(), {{"polygon", polygon(3 * half, half)}, {"disc", disc(half)}});
        return all;
    };
    for (const auto& [outer_name, outer] : outlines(2)) {
        for (const auto& [inner_name, inner] : outlines(0.3F)) {
            TestScene scene({.gravity = {}, .dimensions = 2});
            scene.fix(outer, {0, -2, 0});
            const BodyId body = scene.add({.shape = inner, .position = {0, -0.8, 0}});
            scene.run(40);
            EXPECT_TRUE(near(scene[body].position, {0, 0.3, 0}, 0.03)) << inner_name << " in " << outer_name;
        }
    }
}

TEST(Overlap, ABuriedBodySleepsOnlyOnceItIsOut) {
    for (const auto& [name, solid] : solids()) {
        for (const int rate : {20, 240}) {
            TestScene scene({.tick_rate = static_cast<double>(rate)});
            scene.fix(shape(Plane{}));
            const BodyId body = scene.add({.shape = solid, .position = {0, -3, 0}});
            scene.run(3 * rate);
            EXPECT_NEAR(scene[body].position.y, 0.5, 0.003) << name << " at " << rate;
            EXPECT_TRUE(scene[body].asleep) << name << " at " << rate;
        }
    }
}

TEST(Overlap, ABodyThatIsWedgedForGoodStaysBetweenItsWallsAndSleeps) {
    const Box wall{{0.1F, 3, 3}};
    const Mesh sheets{{{-0.4F, -3, -3}, {-0.4F, 6, 0}, {-0.4F, -3, 3}, {0.4F, -3, -3}, {0.4F, 6, 0}, {0.4F, -3, 3}},
                      {{0, 1, 2}, {3, 5, 4}}};
    for (const ShapeRef& slot : {shape(sheets), shape(Compound{{{wall, {-0.55F, 0, 0}}, {wall, {0.55F, 0, 0}}}})}) {
        for (const auto& [name, solid] : solids()) {
            TestScene scene;
            scene.add_floor();
            scene.fix(slot);
            const BodyId body = scene.add({.shape = solid, .position = {0.02, 0.5, 0}});
            scene.run(120);
            EXPECT_TRUE(near(scene[body].position, {0, 0.5, 0}, 0.1)) << name;
            EXPECT_TRUE(scene[body].asleep) << name;
        }
    }
}

}  // namespace
}  // namespace tumble::physics
