#include <numeric>
#include <set>

#include "tests/host/rig.hpp"

namespace tumble::test {
namespace {

template <class Keep>
std::vector<Event> events_between(const Seat& seat, Tick first, Tick last, Keep keep) {
    std::vector<Event> events;
    std::ranges::copy_if(seat.events, std::back_inserter(events),
                         [&](const Event& event) { return event.tick >= first && event.tick <= last && keep(event); });
    return events;
}

bool is_begin(const Event& event) { return event.kind == EventKind::ContactBegin; }

double mean_impulse(const std::vector<Event>& events) {
    const auto add = [](double sum, const Event& event) { return sum + event.impulse; };
    return std::accumulate(events.begin(), events.end(), 0.0, add) / static_cast<double>(events.size());
}

/// A storm around a trigger, with one client that hears everything and one on a tight budget that owns a ball.
class EventStorm : public testing::Test {
protected:
    static server::Scene scene() {
        server::Scene scene = storm(8);
        scene.bodies.push_back(
            {.shape = Box{{2, 0.1, 2}}, .motion = Motion::Static, .position = {0, 1, 0}, .trigger = true});
        return scene;
    }

    Rig rig{scene(), {.limits = {.bytes_per_second = 100'000'000}}};
    Seat& all = rig.join(Transport::Tcp, {}, {.packed = true});
};

TEST_F(EventStorm, OverBudgetTheWeakestContactsAreSkippedInPairsAndCounted) {
    Seat& seat = rig.join(Transport::Udp, {.round_trip = 100ms, .loss = 0.05}, {.packed = true, .budget = 64'000});
    BodyDef bouncer = ball("mine", {0, 1, 20});
    bouncer.mass = 0.01;
    bouncer.restitution = 0.9;
    const BodyId mine = seat.run(Spawn{bouncer}).body;
    rig.run(12s);
    const Tick joined = seat.client.replica().world().tick;

    const auto promised = [&](const Event& event) { return event.b == mine || event.kind >= EventKind::TriggerEnter; };
    EXPECT_GT(events_between(all, joined + 1, 999, promised).size(), 100U);
    EXPECT_EQ(events_between(seat, joined + 1, 999, promised), events_between(all, joined + 1, 999, promised));

    const std::vector<Event> heard = events_between(seat, 200, 440, is_begin);
    EXPECT_LE(static_cast<double>(heard.size()) * 144, 1.1 * 4 * 64'000 / 4);
    EXPECT_GT(mean_impulse(heard), 1.5 * mean_impulse(events_between(all, 200, 440, is_begin)));

    std::set<std::pair<BodyId, BodyId>> open;
    for (const Event& event : seat.events) {
        EXPECT_TRUE(!is_begin(event) || open.emplace(event.a, event.b).second);
        if (event.kind == EventKind::ContactEnd && open.erase({event.a, event.b}) == 0) {
            EXPECT_LT(event.tick, joined + 70) << "only a contact from before joining ends without a begin";
        }
    }
    const std::size_t missing =
        events_between(all, joined + 1, 999, is_begin).size() - events_between(seat, 0, 999, is_begin).size();
    EXPECT_GE(seat.client.counters().skipped_contacts, missing);
    EXPECT_LE(seat.client.counters().skipped_contacts, missing + 900) << "the ends of earlier contacts count too";
    EXPECT_EQ(rig.statistics(seat).events_sent, seat.events.size());
}

TEST_F(EventStorm, AClientFiltersByKindViewAndImpulse) {
    const EventFilter strong{.kinds = EventFilter::bit_of(EventKind::ContactBegin), .min_impulse = 300};
    Seat& picky = rig.join(Transport::Tcp, {}, {.packed = true, .filter = strong});
    Seat& near = rig.join(Transport::Tcp, {}, {.packed = true, .view = {.radius = 3, .center = {10, 0, 10}}});
    Seat& nosy = rig.join(Transport::Tcp, {}, {.view = {.radius = 3}, .filter = {.everywhere = true}});
    rig.run(4s);
    const auto any = [](const Event& /*event*/) { return true; };
    const auto expected =
        events_between(all, 100, 200, [](const Event& event) { return is_begin(event) && event.impulse >= 300; });
    EXPECT_GT(expected.size(), 10U);
    EXPECT_EQ(events_between(picky, 100, 200, any), expected);
    EXPECT_EQ(events_between(nosy, 100, 200, any), events_between(all, 100, 200, any));
    const std::vector<Event> nearby = events_between(near, 100, 200, is_begin);
    EXPECT_GT(nearby.size(), 10U);
    for (const Event& event : nearby) EXPECT_LT(std::hypot(event.point.x - 10, event.point.z - 10), 6);
}

TEST(Drawing, AnEventComesWhenItsTickIsDrawnAndFindsItsBodies) {
    Rig rig(scene_with_floor());
    Seat& actor = rig.join(Transport::Tcp, {});
    Seat& seat = rig.connect({});
    seat.client.join();
    rig.run(1s);
    int count = 0;
    seat.client.on.event = [&](const Event& event) {
        ++count;
        EXPECT_NEAR(seat.client.draw_tick(), static_cast<double>(event.tick) + 0.1, 0.1);
        EXPECT_NE(seat.client.replica().find(event.b), nullptr);
    };
    const BodyId body = actor.run(Spawn{ball("ball", {0, 1, 0})}).body;
    rig.run(500ms);
    actor.run(Despawn{body});
    rig.run(500ms);
    EXPECT_EQ(count, 2);
    EXPECT_EQ(seat.client.replica().find(body), nullptr);
}

}  // namespace
}  // namespace tumble::test
