#include "server/physics/saved_world.hpp"
#include "tests/physics/tick_rates.hpp"

namespace tumble::physics {
namespace {

class InWater : public AtTickRate {
protected:
    InWater() { must(scene.world.add_field(pool)); }

    [[nodiscard]] double uprightness(BodyId body) const { return rotate(scene[body].rotation, Vec3{0, 1, 0}).y; }

    Water pool{.min = {-50, -20, -50}, .max = {50, 0, 50}, .name = "pool"};
    TestScene scene{at_rate()};
};

RUN_AT_EACH_TICK_RATE(InWater);

TEST_P(InWater, ARaftRightsItselfFloatsAtItsDraughtAndSleepsWithinTenSeconds) {
    const BodyId raft = scene.add(
        {.shape = block(1, 0.25F, 1), .position = {0, 1, 0}, .rotation = rotation_by({0, 0, 0.7F}), .density = 400});
    scene.run(ticks(10));
    EXPECT_NEAR(scene[raft].position.y, 0.25 - 0.4 * 0.5, 0.01);
    EXPECT_GT(uprightness(raft), std::cos(pi / 180));
    EXPECT_TRUE(scene[raft].asleep);
}

TEST_P(InWater, EverySolidOfHalfTheDensityFloatsWithItsCentreAtTheSurface) {
    std::vector<BodyId> bodies;
    for (const NamedShape& solid : solids()) {
        bodies.push_back(scene.add({.shape = solid.shape,
                                    .position = {4.0 * static_cast<double>(bodies.size()), 1, 0},
                                    .rotation = rotation_by({0.3F, 0, 0.2F}),
                                    .density = 500}));
    }
    scene.run(ticks(15));
    for (const BodyId body : bodies) EXPECT_NEAR(scene[body].position.y, 0, 0.01) << body.slot;
}

TEST_P(InWater, ALogTurnsOntoItsSide) {
    const BodyId log = scene.add(
        {.shape = shape(Capsule{{0, -1, 0}, {0, 1, 0}, 0.2F}), .rotation = rotation_by({0, 0, 0.2F}), .density = 600});
    scene.run(ticks(12));
    EXPECT_NEAR(uprightness(log), 0, 0.02);
}

TEST_P(InWater, ABeachBallFromTheDepthsRisesAtItsTerminalSpeedAndComesToRest) {
    const BodyId body = scene.add({.shape = ball(0.25F), .position = {0, -5, 0}, .mass = 0.1F});
    EXPECT_NEAR(peak(scene, 0.7, [&] { return scene[body].velocity.y; }), gravity / pool.linear_drag, 0.05);
    scene.run(ticks(15));
    // A cap 11.4 mm deep holds 0.1 litres.
    EXPECT_NEAR(scene[body].position.y, 0.25 - 0.0114, 2e-3);
    EXPECT_TRUE(scene[body].asleep);
}

TEST_P(InWater, ARaftSinksByTheWeightOfItsLoad) {
    const BodyId raft = scene.add({.shape = block(1, 0.25F, 1), .mass = 20});
    scene.add({.shape = cube(0.2F), .position = {0, 0.45, 0}, .mass = 400});
    scene.run(ticks(15));
    EXPECT_NEAR(scene[raft].position.y, 0.25 - 0.42 / 4, 5e-3);
}

TEST_P(InWater, AStoneSinksThroughAndFallsOutOfTheBottom) {
    const BodyId stone = scene.add({.shape = cube(0.2F), .position = {0, -1, 0}, .density = 2500});
    scene.run(ticks(2));
    // The drag is 2 / 2.5 a second, and the terminal speed 1.5 g / 2.
    EXPECT_NEAR(scene[stone].velocity.y, -0.75 * gravity * (1 - std::exp(-1.6)), 0.06);
    scene.run(ticks(4));
    const double speed = scene[stone].velocity.y;
    scene.run(ticks(1));
    EXPECT_NEAR(scene[stone].velocity.y, speed - gravity, 1e-3);
}

TEST_P(InWater, ACrateDriftsWithTheFlowAndFallsWhenTheWaterGoes) {
    const BodyId crate = scene.add({.shape = block(0.5F, 0.2F, 0.5F), .density = 500});
    scene.run(ticks(2));
    ASSERT_TRUE(scene[crate].asleep);
    EXPECT_EQ(scene.world.add_field(pool).error().field, "name");
    must(scene.world.remove_field("pool"));
    pool.flow = {1, 0, 0};
    must(scene.world.add_field(pool));
    scene.run(ticks(8));
    EXPECT_TRUE(near(scene[crate].velocity, {1, 0, 0}, 0.01));

    World restored = must(World::restore(scene.world.save()));
    for (World* world : {&scene.world, &restored}) {
        world->step();
        must(world->remove_field("pool"));
        for (int tick = 0; tick < ticks(1); ++tick) world->step();
    }
    EXPECT_NEAR(scene[crate].velocity.y, -gravity, 0.01);
    EXPECT_EQ(restored.hash(), scene.world.hash());
}

TEST(Water, WorksIn2DAndRefusesBadValues) {
    TestScene scene({.dimensions = 2});
    EXPECT_EQ(scene.world.add_field(Water{{0, 0, 0}, {1, 0, 1}}).error().field, "max");
    EXPECT_EQ(scene.world.add_field(Water{{0, 0, 0}, {1, 1, 1}, -5}).error().field, "density");
    must(scene.world.add_field(Water{{-9, -9, 0}, {9, 0, 0}}));
    const BodyId plank = scene.add({.shape = block(1, 0.2F, 0.5F), .position = {0, 1, 0}, .density = 250});
    scene.run(600);
    EXPECT_NEAR(scene[plank].position.y, 0.1, 5e-3);
}

TEST(Fields, ARemovedOneStopsActing) {
    TestScene scene(weightless);
    const BodyId body = scene.add({.shape = ball(0.5F), .velocity = {4, 0, 0}, .mass = 1});
    must(scene.world.add_field(Drag{1, "air"}));
    scene.run(60);
    must(scene.world.remove_field("air"));
    scene.run(60);
    EXPECT_NEAR(scene[body].velocity.x, 4 / std::numbers::e, 1e-3);
    EXPECT_EQ(scene.world.remove_field("air").error().field, "field");
}

}  // namespace
}  // namespace tumble::physics
