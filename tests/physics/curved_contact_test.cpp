#include "tests/physics/measures.hpp"
#include "tests/physics/tick_rates.hpp"

namespace tumble::physics {
namespace {

using CurvedContacts = AtTickRate;
RUN_AT_EACH_TICK_RATE(CurvedContacts);

TEST_P(CurvedContacts, AFastTopStaysUp) {
    TestScene scene(at_rate());
    scene.add_floor();
    Hull cone{{Vec3{}}};
    for (int i = 0; i < 16; ++i)
        cone.points.push_back(rotate(turn_in_degrees({0, 1, 0}, 22.5F * static_cast<float>(i)), Vec3{0.1F, 0.08F, 0}));
    // This top is stable from 37 rad/s.
    const Quat lean = turn_in_degrees({0, 0, 1}, 10);
    const BodyId top =
        scene.add({.shape = shape(cone), .rotation = lean, .angular_velocity = rotate(lean, Vec3{0, 100, 0})});
    const auto tilt = [&] { return std::acos(std::min(1.0F, rotate(scene[top].rotation, Vec3{0, 1, 0}).y)); };
    EXPECT_LT(peak(scene, 3, tilt), 20 * pi / 180);
}

TEST_P(CurvedContacts, ACrateKeepsItsPlaceOnATurntable) {
    for (const Motion motion : {Motion::Kinematic, Motion::Dynamic}) {
        TestScene scene(at_rate());
        const BodyId table = scene.add({.shape = block(4, 0.2F, 4),
                                        .motion = motion,
                                        .position = {0, -0.2, 0},
                                        .angular_velocity = {0, 1.5F, 0},
                                        .mass = 500});
        if (motion == Motion::Dynamic) scene.join({HingeJoint{.axis = {0, 1, 0}, .motor = Motor{1.5F, 1e4F}}, table});
        // To stay in place the crate needs a friction of 0.46, and it has 0.6.
        const BodyId crate = scene.add(
            {.shape = cube(0.2F), .position = {2, 0.2, 0}, .velocity = {0, 0, -3}, .angular_velocity = {0, 1.5F, 0}});
        scene.run(ticks(10));
        EXPECT_TRUE(near(unrotate(scene[table].rotation, scene[crate].position), {2, 0.2, 0}, 0.1))
            << (motion == Motion::Dynamic ? "driven by a motor" : "kinematic");
        EXPECT_NEAR(scene[table].angular_velocity.y, 1.5, 0.02);
    }
}

TEST_P(CurvedContacts, ABallKeepsItsSpeedRoundALoop) {
    Mesh loop;
    for (std::uint32_t i = 0; i <= 96; ++i) {
        const Quat turn = turn_in_degrees({0, 0, 1}, 3.75F * static_cast<float>(i));
        for (const float z : {-3.0F, 3.0F}) loop.vertices.push_back(rotate(turn, Vec3{0, -2, z}));
        const std::uint32_t at = 2 * i;
        if (i < 96) loop.triangles.insert(loop.triangles.end(), {{at, at + 1, at + 2}, {at + 1, at + 3, at + 2}});
    }
    TestScene scene(at_rate(weightless));
    scene.fix(shape(loop));
    const BodyId rider =
        scene.add({.shape = ball(0.05F), .position = {0, -1.947, 0}, .velocity = {14, 0, 0}, .friction = 0});
    scene.run(ticks(0.9));
    // In a lap, 96 sharp creases leave 81% of the speed, and a smooth loop leaves all of it.
    EXPECT_GT(length(scene[rider].velocity), 10);
    EXPECT_LT(length(scene[rider].velocity), 14.1);
    EXPECT_LT(length(scene[rider].position), 2);
}

TEST_P(CurvedContacts, ACanWhirlingOnIceGainsNoEnergy) {
    TestScene scene(at_rate(sleepless));
    scene.add_floor();
    const BodyId can = scene.add({.shape = shape(Cylinder{0.15F, 0.4F}),
                                  .position = {0, 0.5, 0},
                                  .rotation = turn_in_degrees({1, 0, 0.3F}, 50),
                                  .angular_velocity = {0, 15, 0},
                                  .friction = 0});
    const auto energy = [&] {
        return kinetic_energy_per_kg(scene[can], {0.05896F, 0.01125F, 0.05896F}) + gravity * scene[can].position.y;
    };
    scene.run(ticks(2));
    const double early = energy();
    scene.run(ticks(28));
    EXPECT_LT(energy() / early, 1.05);
}

}  // namespace
}  // namespace tumble::physics
