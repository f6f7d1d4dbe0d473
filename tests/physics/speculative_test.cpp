#include "tests/physics/stage.hpp"

namespace tumble::physics {
namespace {

TEST(SpeculativeContacts, ASmallBodySticksToALooseBoardAtAnyEverydaySpeed) {
    for (const auto& [name, solid] : solids(0.05F)) {
        for (const double speed : {15, 50}) {
            for (const int rate : {20, 60, 144}) {
                Stage stage({.tick_rate = static_cast<double>(rate), .gravity = {}});
                const BodyId board = stage.add({.shape = block(0.01F, 0.5F, 0.5F), .mass = 19});
                const BodyId shot =
                    stage.add({.shape = solid, .position = {-2.1, 0, 0}, .velocity = {speed, 0, 0}, .mass = 1});
                stage.run(rate / 4);
                EXPECT_LT(stage[shot].position.x, stage[board].position.x) << name << " at " << speed << ", " << rate;
                EXPECT_NEAR(stage[board].velocity.x, speed / 20, speed / 400)
                    << name << " at " << speed << ", " << rate;
            }
        }
    }
}

TEST(SpeculativeContacts, ASpinningRodThatJustClearsABodyLeavesItAlone) {
    for (const auto& [name, solid] : solids()) {
        for (const double speed : {2, 50}) {
            Stage stage(weightless);
            const BodyId other = stage.add({.shape = solid});
            const BodyId rod = stage.add({.shape = shape(Capsule{{-0.47F, 0, 0}, {0.47F, 0, 0}, 0.03F}),
                                          .position = {-1.7, 1.005, 0},
                                          .velocity = {speed, 0, 0},
                                          .angular_velocity = {0, 0, 30}});
            stage.run(90);
            EXPECT_TRUE(near(stage[rod].velocity, {speed, 0, 0}, 1e-6)) << name;
            EXPECT_TRUE(near(stage[other].position, {}, 1e-6)) << name;
        }
    }
}

TEST(SpeculativeContacts, WhatIsBehindAThinWallIsNotHit) {
    const Mesh sheet{{{0, -5, -5}, {0, 5, -5}, {0, 5, 5}, {0, -5, 5}}, {{0, 2, 1}, {0, 3, 2}}};
    for (const ShapeRef& wall : {block(0.01F, 5, 5), shape(sheet)}) {
        for (const auto& [name, solid] : solids(0.05F)) {
            Stage stage(weightless);
            stage.fix(wall);
            const BodyId hidden = stage.add({.shape = ball(0.2F), .position = {0.25, 0.1, 0}});
            const BodyId shot = stage.add({.shape = solid, .position = {-1.9, 0, 0}, .velocity = {50, 0, 0}});
            stage.run(10);
            EXPECT_TRUE(near(stage[hidden].velocity, {}, 1e-6)) << name;
            EXPECT_LT(stage[shot].position.x, 0) << name;
        }
    }
}

}  // namespace
}  // namespace tumble::physics
