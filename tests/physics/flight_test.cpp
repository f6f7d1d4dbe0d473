#include "tests/physics/test_scene.hpp"

namespace tumble::physics {
namespace {

TEST(Functions, AgreeWithTheCLibrary) {
    for (int i = -400; i <= 400; ++i) {
        const double x = i * 0.0371;
        EXPECT_NEAR(sine_cosine(x).sine, std::sin(x), 1e-11);
        EXPECT_NEAR(sine_cosine(x).cosine, std::cos(x), 1e-11);
        EXPECT_NEAR(arc_tangent(std::sin(x), std::cos(x)), std::atan2(std::sin(x), std::cos(x)), 1e-11);
        EXPECT_NEAR(exponential(x) / std::exp(x), 1, 1e-11);
    }
}

TEST(Flight, AThrowIsAParabola) {
    TestScene scene;
    const BodyId body = scene.add({.shape = ball(0.5F), .position = {0, 100, 0}, .velocity = {3, 4, 0}});
    scene.run(120);
    EXPECT_TRUE(near(scene[body].position, {6, 108 - 2 * gravity, 0}, 1e-9));
}

TEST(Flight, ForcesAddUpAndLastTheirTicks) {
    TestScene scene(weightless);
    const BodyId body = scene.add({.shape = ball(0.5F), .mass = 2});
    must(scene.world.apply_force(body, {12, 0, 0}));
    must(scene.world.apply_force(body, {0, 6, 0}, {}, 60));
    scene.run(120);
    EXPECT_TRUE(near(scene[body].velocity, {0.1, 3, 0}, 1e-9));
}

TEST(Flight, ATorqueSpinsABallByItsInertia) {
    TestScene scene(weightless);
    const BodyId body = scene.add({.shape = ball(0.5F), .mass = 10});
    must(scene.world.apply_torque(body, {0, 3, 0}, 60));
    scene.run(90);
    EXPECT_TRUE(near(scene[body].angular_velocity, {0, 3 / (0.4 * 10 * 0.25), 0}, 1e-4));
}

TEST(Flight, AForcesPointMovesWithTheBody) {
    // A steady pull on the rim swings the ball like a pendulum: at the bottom, F r has become I w^2 / 2.
    TestScene scene(weightless);
    const BodyId body = scene.add({.shape = ball(1), .mass = 1});
    must(scene.world.apply_force(body, {0, -2, 0}, DVec3{1, 0, 0}, 600));
    float fastest = 0;
    scene.run(600, [&] { fastest = std::max(fastest, length(scene[body].angular_velocity)); });
    EXPECT_NEAR(fastest, std::sqrt(2 * 2 / 0.4), 0.01);
}

TEST(Flight, AnImpulseOffCentreSpinsATurnedBox) {
    TestScene scene(weightless);
    const BodyId bar = scene.add({.shape = block(0.5F, 1.5F, 0.5F),
                                  .position = {100, 0, 0},
                                  .rotation = rotation_by({0, 0, pi / 2}),
                                  .mass = 3});
    must(scene.world.apply_impulse(bar, {0, 0, 3}, DVec3{101.5, 0, 0}));
    scene.run(1);
    EXPECT_TRUE(near(scene[bar].velocity, {0, 0, 1}, 1e-6));
    EXPECT_TRUE(near(scene[bar].angular_velocity, {0, -1.8, 0}, 1e-4));
}

TEST(Flight, DampingIsExponential) {
    TestScene scene(weightless);
    const BodyId body = scene.add({.shape = cube(1),
                                   .velocity = {10, 0, 0},
                                   .angular_velocity = {0, 5, 0},
                                   .linear_damping = 2,
                                   .angular_damping = 1});
    scene.run(60);
    EXPECT_NEAR(scene[body].velocity.x, 10 * std::exp(-2), 1e-6);
    EXPECT_NEAR(scene[body].position.x, 5 * (1 - std::exp(-2)), 1e-3);
    EXPECT_NEAR(scene[body].angular_velocity.y, 5 * std::exp(-1), 1e-4);
}

TEST(Flight, ATumblingBoxFlipsAndKeepsItsMomentum) {
    const Vec3 moments = Vec3{5, 4.04F, 1.04F} / 12, spin{0.1F, 10, 0.1F};
    TestScene scene(weightless);
    const BodyId body = scene.add({.shape = block(0.1F, 0.5F, 1), .angular_velocity = spin, .mass = 1});
    float lowest = 1;
    scene.run(600, [&] { lowest = std::min(lowest, rotate(scene[body].rotation, Vec3{0, 1, 0}).y); });

    const BodyState end = scene[body];
    const Vec3 momentum = rotate(end.rotation, scale(moments, unrotate(end.rotation, end.angular_velocity)));
    EXPECT_TRUE(near(momentum, widen(scale(moments, spin)), 0.002));
    EXPECT_NEAR(dot(momentum, end.angular_velocity) / dot(scale(moments, spin), spin), 1, 0.002);
    EXPECT_LT(lowest, -0.9);
}

TEST(Flight, ASlowDriftFarFromTheOriginIsExactAndNeverSleeps) {
    TestScene scene(weightless);
    const BodyId body = scene.add({.shape = ball(0.5F), .position = {1e5, 0, 1e5}, .velocity = {0.001, 0, 0}});
    scene.run(600);
    EXPECT_TRUE(near(scene[body].position, {1e5 + 0.01, 0, 1e5}, 1e-6));
}

TEST(Flight, SpeedIsCapped) {
    TestScene scene({.gravity = {0, -1000, 0}, .max_speed = 30});
    const BodyId body = scene.add({.shape = ball(1)});
    scene.run(60);
    EXPECT_TRUE(near(scene[body].velocity, {0, -30, 0}, 1e-9));
    EXPECT_GE(scene[body].position.y, -30);
}

/// x'' = -4 x from x = 10 at rest, for 2 s.
double spring_error(Integrator integrator, int rate) {
    TestScene scene({.tick_rate = static_cast<double>(rate), .gravity = {}, .integrator = integrator});
    const BodyId body = scene.add({.shape = ball(0.1F), .position = {10, 0, 0}, .mass = 1});
    must(scene.world.add_field(Spring{.body = body, .stiffness = 4}));
    scene.run(2 * rate);
    return std::hypot(scene[body].position.x - 10 * std::cos(4), scene[body].velocity.x / 2 + 10 * std::sin(4));
}

TEST(Integrators, EachConvergesAtItsOrder) {
    using enum Integrator;
    for (const auto& [integrator, order] : {std::pair{Euler, 1}, {SemiImplicitEuler, 1}, {Verlet, 2}, {Rk4, 4}}) {
        EXPECT_NEAR(std::log2(spring_error(integrator, 60) / spring_error(integrator, 120)), order, 0.05);
    }
}

TEST(Integrators, VerletAndRungeKuttaHoldAnOrbitThatEulerLoses) {
    const auto radius = [](Integrator integrator) {
        TestScene scene({.gravity = {}, .integrator = integrator});
        const BodyId moon = scene.add({.shape = ball(0.1F), .position = {10, 0, 0}, .velocity = {0, 0, 10}});
        must(scene.world.add_field(Attractor{.strength = 1000}));
        scene.run(3600);
        return length(scene[moon].position);
    };
    EXPECT_NEAR(radius(Integrator::Verlet), 10, 0.01);
    EXPECT_NEAR(radius(Integrator::Rk4), 10, 1e-5);
    EXPECT_GT(radius(Integrator::Euler), 11);
}

TEST(Integrators, DragGivesTheTerminalSpeed) {
    TestScene scene;
    const BodyId body = scene.add({.shape = ball(0.1F), .mass = 2});
    must(scene.world.add_field(Drag{4}));
    scene.run(60);
    EXPECT_NEAR(scene[body].velocity.y, -gravity / 2 * (1 - std::exp(-2)), 1e-3);
}

}  // namespace
}  // namespace tumble::physics
