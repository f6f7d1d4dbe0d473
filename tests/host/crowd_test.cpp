// A crowd is served by several threads at once, and a client with nothing under way is left alone.

#include "tests/host/rig.hpp"

namespace tumble::test {
namespace {

TEST(CrowdOnThreads, EveryKindOfClientEndsWithTheSameWorldAndEvents) {
    server::Scene scene = scene_with_floor();
    for (int i = 0; i < 60; ++i) scene.bodies.push_back(ball("ball" + std::to_string(i), {2.0 * i, 0.5, 0}));
    Rig rig(scene);
    rig.workers = std::make_unique<physics::Workers>(4);
    std::vector<Seat*> seats;
    for (int i = 0; i < 96; ++i) {
        rig.client_versions.newest = i % 3 == 0 ? 1 : protocol_version;
        Seat& seat =
            rig.connect({.transport = i % 5 == 0 ? Transport::Tcp : Transport::Udp, .events_when_drawn = false},
                        {.round_trip = 20ms + i * 1ms, .loss = 0.02});
        seat.client.join({.packed = i % 4 != 0, .predict = i % 7 == 0});
        seats.push_back(&seat);
    }
    const auto all = [&](auto holds) { return rig.run_until([&] { return std::ranges::all_of(seats, holds); }); };
    ASSERT_TRUE(all([](const Seat* seat) { return seat->client.joined(); }));
    rig.run(1s);

    for (Seat* seat : seats) seat->events.clear();
    for (std::size_t i = 0; i < 60; ++i) {
        seats[i]->client.send(Impulse{.body = "ball" + std::to_string(i), .impulse = {0, 240, 0}});
        if (i % 7 == 0) {
            seats[i]->client.send(Spawn{{.shape = Capsule{{0, -0.5, 0}, {0, 0.5, 0}, 0.3},
                                         .position = {0.3 * static_cast<double>(i), 0.9, 5},
                                         .character = Character{}}});
            seats[i]->client.set_input({});
        }
        rig.run(20ms);
    }
    rig.run(4s);

    if (rig.workers->threads() > 1) {
        EXPECT_GT(rig.workers->offloaded_ranges(), 0U);
    }
    EXPECT_GE(seats[0]->events.size(), 120U) << "each ball leaves the floor and lands";
    for (const Seat* seat : seats) {
        EXPECT_GT(seat->client.counters().checksums, 0U);
        EXPECT_EQ(seat->client.counters().mismatches, 0U);
        EXPECT_EQ(seat->events.size(), seats[0]->events.size());
        EXPECT_EQ(seat->world().size(), 70U);
        for (int i = 0; i < 60; ++i) EXPECT_NEAR(seat->body("ball" + std::to_string(i)).state().position.y, 0.5, 0.01);
    }
}

TEST(QuietClient, IsSentWhatIsQueuedForItWithinASweepAndAgainIfThatIsLost) {
    Rig rig;
    Seat& seat = rig.connect({.transport = Transport::Udp}, {});
    int messages = 0;
    seat.client.on.message = [&](const Custom& /*message*/) { ++messages; };
    rig.run(1500ms);
    const server::Player& player = *rig.host.players().find(seat.client.player());
    // From here on the client sends nothing that could prompt the server.
    seat.up.conditions.loss = 1;
    rig.run(50ms);

    seat.offline = true;
    player.answer(0, Custom{"lost at first"});
    rig.run(15ms);
    seat.offline = false;
    EXPECT_EQ(messages, 0);
    EXPECT_TRUE(rig.run_until([&] { return messages == 1; }, 400ms));
    player.answer(0, Custom{"at once"});
    EXPECT_TRUE(rig.run_until([&] { return messages == 2; }, 12ms));
}

}  // namespace
}  // namespace tumble::test
