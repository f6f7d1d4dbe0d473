// Wheels and a character's ground, on their way to clients.

#include <iostream>

#include "tests/host/game_bodies.hpp"
#include "tests/host/replica_helpers.hpp"

namespace tumble::test {
namespace {

/// Each case runs with plain snapshots and with packed ones.
class Details : public testing::TestWithParam<bool> {
protected:
    /// Joins a client of each version, and returns how many more bytes a second the newer one receives.
    double extra_rate(Rig& rig, const std::function<void()>& start) const {
        const Seat& seat = rig.join(Transport::Udp, {}, terms);
        const Seat& old = join_in_version(rig, 1, {}, terms);
        start();
        rig.run(1s);
        const auto extra = [&] {
            return static_cast<double>(seat.client.counters().bytes_received) -
                   static_cast<double>(old.client.counters().bytes_received);
        };
        const double before = extra();
        rig.run(4s);
        return (extra() - before) / 4;
    }

    const JoinWorld terms{.events = false, .packed = GetParam(), .velocities = true};
};

INSTANTIATE_TEST_SUITE_P(, Details, testing::Bool(), packing_name);

TEST_P(Details, WheelsBearTheWeightRollAndSteer) {
    for (const double tick_rate : {20.0, 60.0, 240.0}) {
        server::Scene scene = scene_with_floor();
        scene.world.tick_rate = tick_rate;
        Rig rig(scene);
        Seat& seat = rig.join(Transport::Udp, {.round_trip = 100ms, .loss = 0.1}, terms);
        ASSERT_EQ(seat.run(Spawn{car("car", {0, 0.65, 0})}).error, "");
        const ReplicaBody& body = seat.body("car");
        EXPECT_EQ(body.info.traits->vehicle->wheels.at(3), (Wheel{.position = {0.8, -0.3, 1.3}, .radius = 0.35}));
        ASSERT_TRUE(rig.run_until([&] { return body.state().asleep; }));
        const VehicleState parked = body.vehicle().value();
        for (const WheelState& wheel : parked.wheels) {
            EXPECT_NEAR(wheel.travel, 1000 * 9.81 / 4 / 30'000, 0.003);
            EXPECT_TRUE(wheel.grounded);
        }
        EXPECT_EQ(rig.join(Transport::Tcp, {}, terms).body("car").vehicle(), parked);
        EXPECT_EQ(seat.body("floor").vehicle(), std::nullopt);

        seat.run(Drive{.body = "car", .throttle = 0.3, .steer = 0.2});
        rig.run(3s);
        const double tick = seat.client.draw_tick();
        const std::vector<WheelState> wheels = body.vehicle_at(tick).value().wheels;
        const double speed = apart(body.state_at(tick).velocity, {});
        EXPECT_GT(speed, 3);
        EXPECT_NEAR(0.35 * (wheels[2].spin + wheels[3].spin) / 2, speed, 0.15);
        EXPECT_NEAR((wheels[0].steer + wheels[1].steer) / 2, 0.1, 0.005);
        EXPECT_EQ(wheels[2].steer, 0);
    }
}

TEST_P(Details, TheLastWheelsSurviveLossAndThenCostNothing) {
    Rig rig(scene_with_floor());
    Seat& actor = rig.join(Transport::Tcp, {}, terms);
    Seat& seat = rig.join(Transport::Udp, usual_link, terms);
    actor.run(Spawn{car("car", {0, 0.65, 0})});
    rig.run(3s);
    seat.down.conditions.loss = 1;
    actor.run(Drive{.body = "car", .steer = 1, .brake = 1});
    rig.run(700ms);
    ASSERT_NE(seat.body("car").vehicle(), actor.body("car").vehicle());
    seat.down.conditions.loss = 0;
    ASSERT_TRUE(rig.run_until([&] { return seat.body("car").state().asleep && actor.body("car").state().asleep; }));
    rig.run(1s);
    EXPECT_GT(seat.body("car").vehicle()->wheels[0].steer, 0.5);
    EXPECT_EQ(seat.body("car").vehicle(), actor.body("car").vehicle());
    const std::uint64_t states = seat.client.counters().states;
    rig.run(1s);
    EXPECT_EQ(seat.client.counters().states, states);
}

TEST_P(Details, AWheelCostsAFewBytes) {
    constexpr int cars = 20;
    server::Scene scene = scene_with_floor();
    for (int i = 0; i < cars; ++i) {
        const std::string name = "car" + std::to_string(i);
        scene.bodies.push_back(car(name, {40.0 * i, 0.65, 0}));
        for (Tick tick = 0; tick < 480; tick += 10) {
            const double steer = 0.4 * std::sin(static_cast<double>(tick) / 30 + i);
            scene.commands.push_back({tick, {}, Drive{name, 0.4, steer}});
        }
    }
    Rig rig(scene);
    const double bits = 8 * extra_rate(rig, [] {}) / 30 / (4 * cars);
    std::cout << "bits for each wheel of a weaving car in a snapshot: " << bits << '\n';
    EXPECT_GT(bits, 5);
    EXPECT_LT(bits, 40);
}

TEST_P(Details, AClientMayDoWithoutWheels) {
    Rig rig(scene_with_floor());
    Seat& actor = rig.join(Transport::Tcp, {}, terms);
    actor.run(Spawn{car("car", {0, 0.65, 0})});
    JoinWorld without = terms;
    without.wheels = false;
    const Seat& seat = rig.join(Transport::Udp, {}, without);
    const VehicleState first = seat.body("car").vehicle().value();

    actor.run(Spawn{walker("me", {10, 3, 0})});
    actor.run(Drive{.body = "car", .throttle = 0.3});
    rig.run(3s);
    EXPECT_GT(actor.body("car").vehicle()->wheels[0].spin, 5);
    EXPECT_EQ(seat.body("car").vehicle(), first);
    EXPECT_GT(apart(seat.body("car").state().velocity, {}), 3);
    EXPECT_EQ(seat.body("me").state().ground, seat.body("floor").info.id);
}

TEST_P(Details, GroundCostsNothingWhileItStaysTheSame) {
    Rig rig(scene_with_floor());
    Seat& actor = rig.join(Transport::Tcp, {});
    const double rate = extra_rate(rig, [&] {
        actor.run(Spawn{walker("me")});
        actor.run(Move{"me", {2, 0, 0}, 4});
    });
    EXPECT_LT(rate, 30);
}

TEST_P(Details, GroundFollowsACharacterUnderLoss) {
    const Quat tilt{0, 0, std::sin(0.1), std::cos(0.1)};
    Rig rig(scene_with_floor({{.name = "ramp",
                               .shape = Box{{9, 0.1, 9}},
                               .motion = Motion::Static,
                               .position = {6, 0, 0},
                               .rotation = tilt}}));
    Seat& seat = rig.join(Transport::Udp, {.round_trip = 100ms, .loss = 0.3}, terms);
    seat.run(Spawn{walker("me")});
    const ReplicaBody& me = seat.body("me");
    seat.run(Move{"me", {2, 0, 0}});
    ASSERT_TRUE(rig.run_until([&] { return me.state().position.x > 1; }));
    EXPECT_EQ(me.state().ground, seat.body("floor").info.id);
    EXPECT_EQ(me.state().ground_normal, (Vec3{0, 1, 0}));
    ASSERT_TRUE(rig.run_until([&] { return me.state().position.x > 8; }));
    const BodyState drawn = me.state_at(seat.client.draw_tick());
    EXPECT_EQ(drawn.ground, seat.body("ramp").info.id);
    EXPECT_LT(apart(drawn.ground_normal, {-std::sin(0.2), std::cos(0.2), 0}), 0.004);
    seat.client.send(Move{"me", {}, 5});
    ASSERT_TRUE(rig.run_until([&] { return !me.state().grounded; }));
    EXPECT_EQ(me.state().ground, BodyId::None);
    ASSERT_TRUE(rig.run_until([&] { return me.state().grounded; }));
    EXPECT_EQ(me.state().ground, seat.body("ramp").info.id);
}

TEST_P(Details, ACrowdOfManyWheelsFitsItsDatagramsAndTheLeastBudget) {
    server::Scene scene = scene_with_floor();
    for (int i = 0; i < 26; ++i) {
        const std::string name = "car" + std::to_string(i);
        scene.bodies.push_back(car(name, {0.01 * i, 0.65, 0}, i % 9 == 0 ? 32 : 2));
        scene.bodies.back().group = 1;
        scene.commands.push_back({60, {}, Drive{name, 1, 0.5}});
        scene.commands.push_back({180, {}, Drive{.body = name, .steer = -0.5, .brake = 1}});
    }
    Rig rig(scene);
    JoinWorld thrifty = terms;
    thrifty.budget = min_budget;
    const Seat& rich = rig.join(Transport::Udp, usual_link, terms);
    const Seat& poor = rig.join(Transport::Udp, {.round_trip = 100ms, .loss = 0.1}, thrifty);
    ASSERT_TRUE(rig.run_until([&] { return rig.ticks() > 720; }));
    EXPECT_LE(rig.largest_datagram, 1225U);
    for (const ReplicaBody* body : rich.client.replica().bodies()) {
        if (!body->vehicle()) continue;
        EXPECT_LT(body->vehicle()->wheels[0].steer, -0.1);
        EXPECT_EQ(poor.body(body->info.name).vehicle(), body->vehicle());
    }
    EXPECT_EQ(rich.client.counters().mismatches + poor.client.counters().mismatches, 0U);
}

}  // namespace
}  // namespace tumble::test
