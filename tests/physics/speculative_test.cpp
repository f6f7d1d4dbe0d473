#include "tests/physics/test_scene.hpp"

namespace tumble::physics {
namespace {

TEST(SpeculativeContacts, ASmallBodySticksToALooseBoardAtAnyEverydaySpeed) {
    for (const auto& [name, solid] : solids(0.05F)) {
        for (const double speed : {15, 50}) {
            for (const int rate : {20, 60, 144}) {
                TestScene scene({.tick_rate = static_cast<double>(rate), .gravity = {}});
                const BodyId board = scene.add({.shape = block(0.01F, 0.5F, 0.5F), .mass = 19});
                const BodyId shot =
                    scene.add({.shape = solid, .position = {-2.1, 0, 0}, .velocity = {speed, 0, 0}, .mass = 1});
                scene.run(rate / 4);
                EXPECT_LT(scene[shot].position.x, scene[board].position.x) << name << " at " << speed << ", " << rate;
                EXPECT_NEAR(scene[board].velocity.x, speed / 20, speed / 400)
                    << name << " at " << speed << ", " << rate;
            }
        }
    }
}

TEST(SpeculativeContacts, ASpinningRodThatJustClearsABodyLeavesItAlone) {
    for (const auto& [name, solid] : solids()) {
        for (const double speed : {2, 50}) {
            TestScene scene(weightless);
            const BodyId other = scene.add({.shape = solid});
            const BodyId rod = scene.add({.shape = shape(Capsule{{-0.47F, 0, 0}, {0.47F, 0, 0}, 0.03F}),
                                          .position = {-1.7, 1.005, 0},
                                          .velocity = {speed, 0, 0},
                                          .angular_velocity = {0, 0, 30}});
            scene.run(90);
            EXPECT_TRUE(near(scene[rod].velocity, {speed, 0, 0}, 1e-6)) << name;
            EXPECT_TRUE(near(scene[other].position, {}, 1e-6)) << name;
        }
    }
}

TEST(SpeculativeContacts, WhatIsBehindAThinWallIsNotHit) {
    const Mesh sheet{{{0, -5, -5}, {0, 5, -5}, {0, 5, 5}, {0, -5, 5}}, {{0, 2, 1}, {0, 3, 2}}};
    for (const ShapeRef& wall : {block(0.01F, 5, 5), shape(sheet)}) {
        for (const auto& [name, solid] : solids(0.05F)) {
            TestScene scene(weightless);
            scene.fix(wall);
            const BodyId hidden = scene.add({.shape = ball(0.2F), .position = {0.25, 0.1, 0}});
            const BodyId shot = scene.add({.shape = solid, .position = {-1.9, 0, 0}, .velocity = {50, 0, 0}});
            scene.run(10);
            EXPECT_TRUE(near(scene[hidden].velocity, {}, 1e-6)) << name;
            EXPECT_LT(scene[shot].position.x, 0) << name;
        }
    }
}

}  // namespace
}  // namespace tumble::physics
