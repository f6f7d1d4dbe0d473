#include "server/sim/simulation.hpp"

#include <cmath>

#include <gmock/gmock.h>

#include "tests/sim/fixture.hpp"

namespace tumble::server {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::StartsWith;

TEST_F(SimulationTest, EachCommandMovesTheBodyAsMechanicsSays) {
    const BodyId id = spawn(ball("b"));
    EXPECT_EQ(run(Impulse{"b", {4, 0, 0}}), "");
    EXPECT_EQ(run(Force{id, {0, 12, 0}, {}, 30}), "");
    EXPECT_EQ(run(Torque{default_name(id), {0, 0, 0.6}, 60}), "");
    for (int tick = 0; tick < 90; ++tick) step();
    EXPECT_NEAR(sim->state(id).velocity.x, 4.0 / 2, 1e-4);
    EXPECT_NEAR(sim->state(id).velocity.y, 12.0 / 2 * 0.5, 1e-3);
    EXPECT_NEAR(sim->state(id).angular_velocity.z, 0.6 / (0.4 * 2 * 0.25), 1e-3);

    EXPECT_EQ(run(Set{.body = id, .position = Vec3{1e5 + 0.001, 2, 3}}), "");
    EXPECT_NEAR(sim->state(id).position.x, 1e5 + 0.001, 1e-9);
    EXPECT_NEAR(sim->state(id).velocity.x, 2, 1e-4);
}

TEST_F(SimulationTest, APlayerEditsOnlyItsOwnAndPushesWhatNoOtherOwns) {
    spawn(ball("anns"));
    const Vec3 push{1, 0, 0};
    for (const Command& command : std::vector<Command>{Force{"anns", push}, Torque{"anns", push}, Impulse{"anns", push},
                                                       Set{"anns", push}, Despawn{"anns"}}) {
        EXPECT_EQ(run(command, bob), R"(body: "anns" is owned by another player)");
        EXPECT_EQ(run(command, ann), "");
    }
    EXPECT_EQ(run(Impulse{"common", push}), "");
    EXPECT_EQ(run(Set{"common", push}), R"(body: "common" is owned by the server)");
    EXPECT_EQ(run(Despawn{"floor"}), R"(body: "floor" is owned by the server)");
    EXPECT_EQ(run(Impulse{"floor", push}), R"(body: "floor" is not dynamic)");
    EXPECT_EQ(run(Despawn{spawn(ball("bobs"), bob)}, PlayerId::Server), "");
}

TEST_F(SimulationTest, ARefusalNamesTheFieldAndChangesNothing) {
    const std::vector<std::pair<Command, std::string>> refusals{
        {Spawn{{.name = "new", .shape = Sphere{-1}}}, "body.shape.radius: "},
        {Spawn{{.name = "new", .shape = Sphere{1}, .mass = 0}}, "body.mass: "},
        {Spawn{ball("new", {1e300, 0, 0})}, "body.position: "},
        {Spawn{ball("common")}, R"(body.name: there is already a body named "common")"},
        {Spawn{ball("#7")}, "body.name: must not start"},
        {Spawn{ball("a\nb")}, R"(body.name: must be UTF-8 with no control characters, not "a\x0ab")"},
        {Spawn{ball(std::string(129, 'n'))}, "body.name: must be at most 128 bytes, not 129"},
        {Set{"common", Vec3{1, 1, 1}, Quat{0, 0, 0, 0}}, "rotation: "},
        {Impulse{"common", {NAN, 0, 0}}, "impulse: "},
        {Force{"common", {1e300, 0, 0}}, "force: "},
        {Despawn{"nobody"}, R"(no body named "nobody")"},
        {Despawn{"#"}, R"(no body named "#")"},
        {Despawn{BodyId{12345}}, "no body with id 12345"}};
    const auto untouched = Simulation::create(plain_scene()).value();
    for (const auto& [command, reason] : refusals) EXPECT_THAT(run(command, PlayerId::Server), StartsWith(reason));

    EXPECT_THAT(step().spawned, IsEmpty());
    untouched->step(workers);
    EXPECT_EQ(sim->hash(), untouched->hash());
    EXPECT_EQ(spawn(ball("new")), untouched->apply(Spawn{ball("new")}, ann).body);
}

TEST_F(SimulationTest, ALateCommandNeverReachesTheSlotsNextBody) {
    const BodyId first = spawn(ball("b"));
    run(Despawn{first});
    step();
    const BodyId second = spawn(ball("b"));
    EXPECT_NE(first, second);
    EXPECT_THAT(run(Impulse{first, {1, 0, 0}}), StartsWith("no body with id"));
    EXPECT_THAT(run(Impulse{default_name(first), {1, 0, 0}}), StartsWith("no body named"));
    EXPECT_EQ(sim->state(second).velocity, Vec3{});
}

TEST_F(SimulationTest, ABodyThatLivesLessThanATickIsReportedBothWays) {
    const BodyId brief = spawn(ball(""));
    run(Despawn{brief});
    const StepReport report = step();
    ASSERT_EQ(report.spawned.size(), 1);
    EXPECT_EQ(report.spawned[0], (BodyInfo{brief, default_name(brief), Sphere{0.5}, Motion::Dynamic, ann, 2}));
    EXPECT_THAT(report.despawned, ElementsAre(brief));
    EXPECT_THAT(report.changed, testing::Not(testing::Contains(brief)));
    EXPECT_THAT(step().despawned, IsEmpty());
}

TEST_F(SimulationTest, TheLastEventOfADespawnedBodyStillHasItsName) {
    const BodyId resting = spawn(ball("resting", {0, -9.5, 0}));
    ASSERT_EQ(step().events.size(), 1);
    run(Despawn{resting});
    spawn(ball("heir"));
    const StepReport report = step();
    ASSERT_EQ(report.events.size(), 1);
    EXPECT_EQ(report.events[0].kind, EventKind::ContactEnd);
    EXPECT_EQ(report.events[0].tick, 2);
    EXPECT_EQ(sim->info(report.events[0].a).name, "floor");
    EXPECT_EQ(sim->info(report.events[0].b).name, "resting");
}

TEST_F(SimulationTest, APlayersBodiesLeaveWithIt) {
    const BodyId anns = spawn(ball("anns"));
    spawn(ball("bobs", {5, 0, 0}), bob);
    sim->remove_player(ann);
    EXPECT_THAT(step().despawned, ElementsAre(anns));
    EXPECT_EQ(sim->body_count(), 3);
}

TEST_F(SimulationTest, AWorldCanKeepThemForAnyoneToPush) {
    open({{.keep_bodies = true}});
    const BodyId anns = spawn(ball("anns"));
    sim->remove_player(ann);
    sim->remove_player(ann);
    EXPECT_THAT(step().released, ElementsAre(anns));
    EXPECT_EQ(run(Impulse{anns, {1, 0, 0}}, bob), "");
}

TEST_F(SimulationTest, TheBodyLimitHoldsUntilOneGoes) {
    open(plain_scene(), {.max_bodies = 3});
    const BodyId last = spawn(ball(""));
    EXPECT_EQ(run(Spawn{ball("")}), "body: the world is at its limit of 3 bodies");
    run(Despawn{last});
    EXPECT_EQ(run(Spawn{ball("")}), "");
}

TEST_F(SimulationTest, ScheduledCommandsRunAtTheirTickInFileOrder) {
    Scene scene = plain_scene();
    scene.commands = {{2, {}, Despawn{"b"}}, {1, {}, Spawn{ball("b")}}, {2, {}, Impulse{"b", {1, 0, 0}}}};
    open(scene);
    EXPECT_THAT(step().spawned, IsEmpty());
    EXPECT_EQ(step().spawned.size(), 1);
    const StepReport report = step();
    EXPECT_EQ(report.despawned.size(), 1);
    EXPECT_THAT(report.refused, ElementsAre(CommandResult{2, R"(no body named "b")"}));
}

TEST(ShapeCacheTest, EqualShapesShareUntilTheLastIsReleased) {
    ShapeCache cache;
    const auto first = cache.acquire(Box{{1, 2, 3}})->prepared;
    EXPECT_EQ(cache.acquire(Box{{1, 2, 3}})->prepared, first);
    EXPECT_NE(cache.acquire(Box{{3, 2, 1}})->prepared, first);
    EXPECT_FALSE(cache.acquire(Sphere{NAN}));
    cache.release(Box{{1, 2, 3}});
    EXPECT_EQ(cache.size(), 2);
    cache.release(Box{{1, 2, 3}});
    EXPECT_EQ(cache.size(), 1);
}

}  // namespace
}  // namespace tumble::server
