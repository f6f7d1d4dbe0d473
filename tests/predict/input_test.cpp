#include "tests/predict/fixture.hpp"

namespace tumble::test {
namespace {

/// A player with a character on a floor, and a witness on a perfect link.
class PredictInput : public testing::TestWithParam<Transport> {
protected:
    void start(const LinkConditions& link, const server::Policy& policy = {}, const WorldSettings& world = {}) {
        server::Scene scene = scene_with_floor();
        scene.world = world;
        rig.emplace(scene, server::HostSettings{.policy = policy});
        witness = &rig->join(Transport::Tcp, {});
        seat = &rig->join(GetParam(), link);
        hero = seat->run(Spawn{walker("hero")}).body;
        seat->client.set_input({});
        rig->run(2s);
    }

    BodyState simulation() { return witness->body("hero").state(); }

    /// Jumps once a second, and returns how many jumps the witness saw.
    int jump(int times) {
        int jumps = 0;
        bool airborne = false;
        for (int i = 0; i < times; ++i) {
            seat->client.set_input({.jump = 1.5});
            rig->run_until(
                [&] {
                    const bool was = std::exchange(airborne, !simulation().grounded);
                    jumps += airborne && !was ? 1 : 0;
                    return false;
                },
                1s);
        }
        return jumps;
    }

    std::optional<Rig> rig;
    Seat* witness = nullptr;
    Seat* seat = nullptr;
    BodyId hero = BodyId::None;
};

INSTANTIATE_TEST_SUITE_P(, PredictInput, testing::Values(Transport::Udp, Transport::Tcp), transport_name);

TEST_P(PredictInput, ActsForExactlyTheTicksThatItWasStampedWith) {
    start({.round_trip = 150ms, .jitter = 20ms});
    EXPECT_EQ(seat->client.input_report().value().body, hero);
    const Tick first = seat->client.input_log().next;
    seat->client.set_input({.move = {3, 0, 0}});
    rig->run_until([&] { return seat->client.input_log().next == first + 60; });
    seat->client.set_input({});
    rig->run(1s);
    EXPECT_NEAR(simulation().position.x, 3, 1e-4);
}

TEST_P(PredictInput, TheDepthSteersTheClockWhenThePathOrTheClockChanges) {
    start(usual_link);
    const auto expect_shallow = [&] {
        rig->run(6s);  // An idle player's input is timed only ten times a second.
        EXPECT_THAT(seat->client.input_report().value().depth, testing::AllOf(testing::Ge(1), testing::Le(3)));
    };
    expect_shallow();
    // A round trip cannot show that all of the new latency is upstream.
    seat->up.conditions.round_trip = 500ms;
    expect_shallow();
    seat->up.conditions.round_trip = 10ms;
    expect_shallow();
    seat->clock_error = 0.01;
    expect_shallow();
}

TEST_P(PredictInput, EachOneShotActsOnceDespiteLossAndCopies) {
    start({.round_trip = 100ms, .jitter = 20ms, .loss = GetParam() == Transport::Udp ? 0.2 : 0.03, .duplicates = 0.2});
    EXPECT_EQ(jump(20), 20);
}

TEST_P(PredictInput, HeldInputOutlastsAGapAndThenLapses) {
    start(usual_link);
    seat->client.set_input({.move = {2, 0, 0}});
    rig->run(1s);
    seat->running = false;
    rig->run(400ms);
    EXPECT_NEAR(simulation().velocity.x, 2, 1e-4);
    rig->run(300ms);
    EXPECT_EQ(simulation().velocity.x, 0);
}

TEST_P(PredictInput, GoesOnAfterAResume) {
    start(usual_link);
    seat->client.set_input({.move = {2, 0, 0}});
    seat->change_address();
    ASSERT_TRUE(rig->run_until([&] { return seat->client.counters().resumes == 1; }));
    rig->run(1s);
    EXPECT_NEAR(simulation().velocity.x, 2, 1e-4);
    EXPECT_EQ(jump(3), 3);
    EXPECT_GE(seat->client.input_report().value().depth, 1);
}

TEST_P(PredictInput, RecoversSoonAfterTheServerStalls) {
    start(usual_link);
    rig->server_running = false;
    rig->run(900ms);
    rig->server_running = true;
    rig->run(500ms);
    seat->client.set_input({.move = {2, 0, 0}});
    EXPECT_TRUE(rig->run_until([&] { return simulation().velocity.x > 1; }, 250ms));
}

TEST_P(PredictInput, IsCutToTheCapsAndNeedsNoOtherRight) {
    start(usual_link, {.push = server::Rank::Admin, .max_speed = 5});
    EXPECT_FALSE(seat->run(Move{hero, {1, 0, 0}}).ok());
    seat->client.set_input({.move = {30, 0, 40}});
    rig->run(1s);
    EXPECT_LT(apart(simulation().velocity, {3, 0, 4}), 1e-4);
}

TEST_P(PredictInput, ARefusalIsReportedAndMovesNothing) {
    start(usual_link, {.input = server::Rank::Admin});
    seat->client.set_input({.move = {1, 0, 0}});
    rig->run(1s);
    EXPECT_EQ(seat->client.input_report().value().refusal, "only admins may give input");
    EXPECT_EQ(simulation().position.x, 0);
}

TEST_P(PredictInput, DrivesADynamicBodyOfItsOwnAndNobodyElses) {
    start(usual_link);
    BodyDef drone = ball("drone", {0, 5, 0});
    drone.gravity_scale = 0;
    const BodyId own = seat->run(Spawn{drone}).body;
    seat->client.drive(own);
    rig->run(300ms);
    const Tick first = seat->client.input_log().next;
    seat->client.set_input({.move = {160, 0, 0}});
    rig->run_until([&] { return seat->client.input_log().next == first + 60; });
    seat->client.set_input({});
    rig->run(500ms);
    EXPECT_NEAR(witness->body("drone").state().velocity.x, 2, 1e-4);  // 160 N on 80 kg for 1 s.

    witness->client.drive(hero);
    witness->client.set_input({.move = {1, 0, 0}});
    rig->run(500ms);
    EXPECT_EQ(witness->client.input_report().value().refusal, "body: \"hero\" is not the player's own");
    EXPECT_EQ(simulation().position.x, 0);
}

TEST_P(PredictInput, FindsTheNextCharacterAndStopsOneThatIsLeftBehind) {
    start(usual_link, {}, {.keep_bodies = true});
    seat->client.set_input({.move = {2, 0, 0}});
    ASSERT_TRUE(seat->run(Despawn{hero}).ok());
    rig->run(200ms);
    ASSERT_TRUE(seat->run(Spawn{walker("hero")}).ok());
    rig->run(200ms);
    EXPECT_NEAR(simulation().velocity.x, 2, 1e-4);
    seat->client.leave();
    rig->run(200ms);
    EXPECT_EQ(simulation().velocity.x, 0);
}

TEST_P(PredictInput, ItsReportFitsBesideFullSnapshots) {
    rig.emplace(storm(3));
    seat = &rig->join(GetParam(), usual_link, {.predict = true});
    hero = seat->run(Spawn{walker("hero", {30, 0, 0})}).body;
    seat->client.set_input({.move = {1, 0, 0}});
    rig->run(1s);
    EXPECT_EQ(seat->client.input_report().value().states.at(0).id, hero);
    EXPECT_LE(rig->largest_datagram, 1232U);
    EXPECT_EQ(seat->client.counters().mismatches, 0U);
}

}  // namespace
}  // namespace tumble::test
