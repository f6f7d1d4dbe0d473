// Large islands, which take short cuts that small ones do not.
#include "tests/physics/test_scene.hpp"

namespace tumble::physics {
namespace {

/// A square of cubes of 1 kg and 0.5 m in each layer. Each rests on four below it, so they are all one island.
std::vector<BodyId> add_mound(TestScene& scene, int side, int layers) {
    const ShapeRef brick = cube(0.25F);
    std::vector<BodyId> bricks;
    for (int layer = 0; layer < layers; ++layer, --side) {
        for (int i = 0; i < side * side; ++i) {
            const int column = i % side, row = i / side;
            const DVec3 place{0.5 * column - 0.25 * (side - 1), 0.25 + 0.5 * layer, 0.5 * row - 0.25 * (side - 1)};
            bricks.push_back(scene.add({.shape = brick, .position = place, .mass = 1}));
        }
    }
    return bricks;
}

TEST(Heaps, CarryAHeavyLoadWithoutSaggingOrShaking) {
    for (const double rate : {20, 60, 240}) {
        TestScene scene({.tick_rate = rate, .sleep = false});
        const BodyId floor = scene.add_floor();
        const std::vector<BodyId> bricks = add_mound(scene, 12, 3);
        const DVec3 start{0.25, 1.7, 0.25};
        const BodyId anvil = scene.add({.shape = cube(0.2F), .position = start, .mass = 500});
        scene.run(static_cast<int>(3 * rate));

        EXPECT_TRUE(near(scene[anvil].position, start, 0.01)) << rate;
        for (const BodyId body : scene.world.bodies()) EXPECT_LT(length(scene[body].velocity), 0.005) << rate;
        double impulse = 0;
        for (const ContactPoint& contact : must(scene.world.contacts(floor))) impulse += contact.impulse;
        const double weight = (500 + static_cast<double>(bricks.size())) * gravity;
        EXPECT_NEAR(impulse * rate, weight, 0.01 * weight) << rate;
    }
}

TEST(Heaps, KeepMomentumWhenAHeavyBodyPloughsIn) {
    TestScene scene(weightless);
    const std::vector<BodyId> bricks = add_mound(scene, 9, 4);
    const BodyId ram = scene.add({.shape = cube(0.4F), .position = {-3.5, 0.6, 0}, .velocity = {5, 0, 0}, .mass = 400});
    scene.run(40);

    DVec3 momentum = scene[ram].velocity * 400;
    double energy = 200 * length_squared(scene[ram].velocity);
    for (const BodyId brick : bricks)
        momentum += scene[brick].velocity, energy += length_squared(scene[brick].velocity) / 2;
    EXPECT_TRUE(near(momentum, {2000, 0, 0}, 2));
    EXPECT_LT(scene[ram].velocity.x, 4.9);
    EXPECT_LT(energy, 5000);
}

}  // namespace
}  // namespace tumble::physics
