#include <random>

#include "tests/predict/fixture.hpp"

namespace tumble::test {
namespace {

/// A simulation with no gravity and half a second of history.
class LagCompHistory : public testing::Test {
protected:
    void start(std::vector<BodyDef> bodies, Vec3 gravity = {}) {
        sim = server::Simulation::create({.world = {.gravity = gravity}, .bodies = std::move(bodies)},
                                         {.history_seconds = 0.5})
                  .value();
    }

    void step(int ticks) {
        for (int i = 0; i < ticks; ++i) sim->step(workers);
    }

    void apply(const Command& command) { ASSERT_EQ(sim->apply(command, PlayerId::Server).error, ""); }

    /// Along +X, through the origin.
    CommandResult look(double moment) {
        return sim->query(RayCast{.from = {-100, 0, 0}, .to = {100, 0, 0}, .all = true, .moment = moment});
    }

    physics::Workers workers;
    std::unique_ptr<server::Simulation> sim;
};

TEST_F(LagCompHistory, AMomentBetweenTicksIsInterpolated) {
    start({{.shape = Sphere{0.5}, .velocity = {6, 0, 0}}});
    step(40);
    EXPECT_NEAR(look(20.25).hit.value().point.x, 6 * 20.25 / 60 - 0.5, 1e-5);
    const ShapeCast cast{.shape = Sphere{0.25}, .from = {-10, 0, 0}, .to = {10, 0, 0}, .moment = 15.5};
    EXPECT_NEAR(sim->query(cast).hit.value().t, (10 + 6 * 15.5 / 60 - 0.75) / 20, 1e-4);
}

TEST_F(LagCompHistory, RotationIsRewoundToo) {
    start({{.shape = Box{{2, 0.1, 0.1}}, .motion = Motion::Kinematic, .angular_velocity = {0, 3, 0}}});
    step(30);
    // The ray meets the bar's side, 0.1 m from its axis, which has turned by 3 rad/s.
    EXPECT_NEAR(look(10.5).hit.value().point.x, -0.1 / std::sin(3 * 10.5 / 60), 1e-4);
}

TEST_F(LagCompHistory, AMomentOutsideItIsMovedInside) {
    start({{.shape = Sphere{0.5}, .velocity = {6, 0, 0}}});
    EXPECT_EQ(look(-5).moment, 0);
    step(100);
    EXPECT_EQ(look(-1e300).moment, 70);
    EXPECT_NEAR(look(0).hit.value().point.x, 6.5, 1e-5);
    EXPECT_EQ(look(1e300).moment, 100);
    EXPECT_EQ(look(std::nan("")).error, "moment: must not be NaN");
}

TEST(LagCompBound, WithTooManyMovesItKeepsFewerTicks) {
    constexpr int movers = 1 << 15, fitting = physics::History::max_moves / movers;
    physics::World world = physics::World::create({}).value();
    const physics::ShapeRef shape = physics::make_shape(physics::Sphere{0.1F}).value();
    for (int i = 0; i < movers; ++i) {
        ASSERT_TRUE(world.add_body({.shape = shape,
                                    .motion = physics::Motion::Kinematic,
                                    .position = {1.0 * i, 0, 0},
                                    .velocity = {0, 0.1, 0}}));
    }
    physics::History history(world, 100);
    for (int tick = 0; tick < fitting + 3; ++tick) {
        world.step();
        history.record(world);
    }
    EXPECT_EQ(history.clamp(0), 3);
}

TEST_F(LagCompHistory, OnlyBodiesThatLivedThenAndLiveNowAreSeen) {
    start({{.name = "old", .shape = Sphere{0.5}, .velocity = {1, 0, 0}}});
    step(10);
    apply(Despawn{"old"});
    apply(Spawn{{.name = "new", .shape = Sphere{0.5}, .velocity = {1, 0, 0}}});
    EXPECT_FALSE(look(5).hit);
    step(10);
    EXPECT_FALSE(look(5).hit);
    EXPECT_EQ(look(11).hits.size(), 1U);
}

TEST_F(LagCompHistory, FiltersHold) {
    start({{.name = "gate", .shape = Sphere{0.5}, .motion = Motion::Kinematic, .velocity = {1, 0, 0}, .trigger = true},
           {.name = "me", .shape = Sphere{0.5}, .position = {5, 0, 0}, .velocity = {1, 0, 0}, .layer = 2}});
    step(20);
    const auto count = [&](RayCast ray) {
        ray.from = {-100, 0, 0}, ray.to = {100, 0, 0}, ray.all = true, ray.moment = 10;
        return sim->query(ray).hits.size();
    };
    EXPECT_EQ(count({}), 1U);
    EXPECT_EQ(count({.triggers = true}), 2U);
    EXPECT_EQ(count({.mask = 1}), 0U);
    EXPECT_EQ(count({.ignore = "me"}), 0U);
}

TEST_F(LagCompHistory, ItAnswersAsTheWorldDidThroughSleepWakingAndTeleports) {
    std::vector<BodyDef> bodies{
        {.name = "wall", .shape = Box{{1, 1, 1}}, .motion = Motion::Static, .position = {-5, 1, 0}}};
    for (int i = 0; i < 12; ++i) {
        bodies.push_back({.name = std::to_string(i), .shape = Box{{0.4, 0.4, 0.4}}, .position = {2.0 * i, 0.4, 0}});
    }
    start(scene_with_floor(bodies).bodies, {0, -9.81, 0});
    std::minstd_rand random(7);
    const RayCast ray{.from = {-10, 0.5, 0.1}, .to = {40, 0.3, -0.1}, .all = true};
    std::vector<std::vector<Hit>> answers;
    for (std::size_t tick = 0; tick < 600; ++tick) {
        answers.push_back(sim->query(ray).hits);
        RayCast past = ray;
        const std::size_t then = tick <= 1 ? tick : tick - 1 - random() % std::min<std::size_t>(tick - 1, 30);
        past.moment = static_cast<double>(then);
        const std::vector<Hit> hits = sim->query(past).hits;
        ASSERT_EQ(hits.size(), answers[then].size()) << tick;
        for (std::size_t i = 0; i < hits.size(); ++i) {
            EXPECT_EQ(hits[i].body, answers[then][i].body);
            EXPECT_NEAR(hits[i].t, answers[then][i].t, 1e-6);
        }
        if (tick % 20 == 19) apply(Set{.body = std::to_string(random() % 12), .velocity = Vec3{0, 4, 0}});
        if (tick % 13 == 12) apply(Set{.body = "wall", .position = Vec3{-5, 1, 5.0 * static_cast<double>(tick % 2)}});
        step(1);
    }
}

}  // namespace
}  // namespace tumble::test
