#include <cstdlib>

#include "protocol/admission/tokens.hpp"
#include "tests/host/rig.hpp"

// A whole server and many clients of both versions on bad links, in virtual time.
// `./dev soak` runs many more seeds.
namespace tumble::test {
namespace {

constexpr std::size_t soak_players = 8;
constexpr Duration soak_length = 20s;
constexpr Duration soak_turn = 50ms;
constexpr int soak_bouncers = 3;

/// The speed in m/s that one push adds to a player's counter, which is a weightless ball of 80 kg.
constexpr double push_speed = 0.25;

/// One client from its connecting to its leaving, and what it is owed.
struct Visitor {
    Seat* seat = nullptr;
    bool packed = false;
    std::string counter;
    int pushes = 0;
    bool has_toy = false;
    std::vector<RequestId> sent;
    std::optional<Tick> joined;
    bool left = false;
    int faults = 0;  ///< How many there were since the link last worked for a while.
    Time well_since;
    Time back_online;
};

class SoakRun {
public:
    explicit SoakRun(std::uint64_t seed) : random_(seed), rig_(scene(), {.admission = {{key_}, {rig_server}}}, seed) {}

    void run() {
        witness_ = &connect(Transport::Tcp, {});
        witness_->client.join();
        for (int i = 0; i < soak_bouncers; ++i) {
            BodyDef bouncer = ball("bouncer" + std::to_string(i), {2.0 * i, between(2.5, 4), 0});
            bouncer.restitution = 1;
            ASSERT_EQ(witness_->run(Spawn{bouncer}).error, "");
        }
        for (const Time end = rig_.now() + soak_length; rig_.now() < end; rig_.run(soak_turn)) take_turn();
        ASSERT_TRUE(rig_.run_until([&] { return drain(); }, 40s)) << rig_.logged;
        check_commands();
        settle();
        for (const Visitor& visitor : visitors_) {
            SCOPED_TRACE(visitor.counter);
            check_events(visitor);
            if (!visitor.left) check_replica(visitor);
        }
    }

private:
    /// Balls bounce in and out of a trigger, whose events are never skipped.
    static server::Scene scene() {
        return scene_with_floor({{.name = "zone",
                                  .shape = Box{{8, 0.2, 2}},
                                  .motion = Motion::Static,
                                  .position = {0, 1.5, 0},
                                  .trigger = true}});
    }

    double between(double low, double high) {
        return low + (high - low) * static_cast<double>(random_() >> 11) * 0x1p-53;
    }
    bool chance(double probability) { return between(0, 1) < probability; }

    Seat& connect(Transport transport, const LinkConditions& link) {
        const auto token = mint_token({{rig_server}}, key_, rig_.wall_clock).value();
        return rig_.connect({.transport = transport, .events_when_drawn = false, .token = to_base64(token)}, link);
    }

    void arrive() {
        const LinkConditions link{.round_trip = from_seconds(between(0.01, 0.25)),
                                  .jitter = from_seconds(between(0, 0.1)),
                                  .loss = between(0, 0.2),
                                  .duplicates = between(0, 0.1)};
        Visitor& visitor = visitors_.emplace_back();
        rig_.client_versions.newest = chance(0.4) ? 1 : protocol_version;
        visitor.seat = &connect(chance(0.6) ? Transport::Udp : Transport::Tcp, link);
        visitor.packed = chance(0.7);
        visitor.counter = "counter" + std::to_string(visitors_.size());
        visitor.well_since = rig_.now();
        visitor.seat->client.on.joined = [&visitor](const WorldInfo& world) { visitor.joined = world.tick; };
        visitor.seat->client.join({.packed = visitor.packed, .velocities = chance(0.3)});
        BodyDef counter = ball(visitor.counter, {0, 10, 3.0 * static_cast<double>(visitors_.size())});
        counter.gravity_scale = 0;
        send(visitor, Spawn{counter});
    }

    static void send(Visitor& visitor, Command command) {
        visitor.sent.push_back(visitor.seat->client.send(std::move(command)));
    }

    void take_turn() {
        if (present() < soak_players && chance(0.3)) arrive();
        for (Visitor& visitor : visitors_) {
            if (visitor.left) continue;
            play(visitor);
            disturb(visitor);
        }
    }

    void play(Visitor& visitor) {
        if (chance(0.2)) {
            send(visitor, Impulse{.body = visitor.counter, .impulse = {80 * push_speed, 0, 0}});
            ++visitor.pushes;
        }
        if (chance(0.03)) {
            const std::string toy = "toy of " + visitor.counter;
            const Vec3 place{-20, 2, 3.0 * std::stod(visitor.counter.substr(7))};
            send(visitor,
                 std::exchange(visitor.has_toy, !visitor.has_toy) ? Command{Despawn{toy}} : Spawn{ball(toy, place)});
        }
    }

    /// A second fault may come while the client is recovering from the first, but not a third.
    void disturb(Visitor& visitor) {
        Seat& seat = *visitor.seat;
        const Time now = rig_.now();
        seat.offline = now < visitor.back_online;
        if (seat.offline || seat.client.resuming() || !visitor.joined) visitor.well_since = now;
        const bool well = now - visitor.well_since > 3s;
        if (well) visitor.faults = 0;
        if (well && chance(0.01)) {
            visitor.left = true;
            seat.client.close();
        } else if (!seat.offline && (well || visitor.faults == 1) && chance(0.02)) {
            if (chance(0.4)) {
                visitor.back_online = now + from_seconds(between(0.1, visitor.faults == 0 ? 12 : 3));
            } else {
                chance(0.6) ? seat.change_address() : seat.reset_streams();
            }
            ++visitor.faults;
            visitor.well_since = now;
        }
    }

    bool drain() {
        bool done = true;
        for (Visitor& visitor : visitors_) {
            Seat& seat = *visitor.seat;
            seat.offline = rig_.now() < visitor.back_online;
            done = done && (seat.closed() || (!visitor.left && !seat.offline && seat.client.unanswered() == 0));
        }
        return done;
    }

    void check_commands() {
        rig_.run(200ms);
        for (const Visitor& visitor : visitors_) {
            SCOPED_TRACE(visitor.counter);
            std::vector<RequestId> answered;
            answered.reserve(visitor.seat->results.size());
            for (const auto& [request, result] : visitor.seat->results) answered.push_back(result.ok() ? request : 0);
            EXPECT_EQ(visitor.seat->closed(), visitor.left) << describe(visitor.seat->client.goodbye());
            std::vector<RequestId> owed = visitor.sent;
            // A client that leaves may miss its last answers.
            if (visitor.left) owed.resize(std::min(owed.size(), answered.size()));
            EXPECT_EQ(answered, owed);
            ASSERT_EQ(witness_->sees(visitor.counter), !visitor.left);
            if (visitor.left) continue;
            EXPECT_NEAR(witness_->body(visitor.counter).state().velocity.x, visitor.pushes * push_speed, 1e-2);
        }
    }

    /// Brings everything to rest.
    void settle() {
        for (int i = 0; i < soak_bouncers; ++i) witness_->client.send(Despawn{"bouncer" + std::to_string(i)});
        for (Visitor& visitor : visitors_) {
            if (!visitor.left) send(visitor, Set{.body = visitor.counter, .velocity = Vec3{}});
        }
        EXPECT_TRUE(rig_.run_until([&] { return drain(); }));
        rig_.run(4s);
        EXPECT_EQ(rig_.statistics(*witness_).clients, present() + 1);
    }

    static std::vector<Event> trigger_events(const Seat& seat, Tick after) {
        std::vector<Event> events;
        std::ranges::copy_if(seat.events, std::back_inserter(events), [&](const Event& event) {
            return event.tick > after &&
                   (event.kind == EventKind::TriggerEnter || event.kind == EventKind::TriggerExit);
        });
        return events;
    }

    void check_events(const Visitor& visitor) {
        ASSERT_TRUE(visitor.joined);
        const std::vector<Event> got = trigger_events(*visitor.seat, 0);
        std::vector<Event> owed = trigger_events(*witness_, *visitor.joined);
        EXPECT_FALSE(trigger_events(*witness_, 0).empty());
        if (visitor.left) owed.resize(std::min(owed.size(), got.size()));
        EXPECT_TRUE(got == owed) << got.size() << " events, of " << owed.size();
    }

    void check_replica(const Visitor& visitor) {
        const Replica& replica = visitor.seat->client.replica();
        EXPECT_EQ(visitor.seat->client.counters().mismatches, 0U);
        EXPECT_EQ(replica.size(), witness_->client.replica().size());
        for (const auto& [info, state] : witness_->world()) {
            const ReplicaBody& body = visitor.seat->body(info.name);
            EXPECT_TRUE(body.info == info) << info.name;
            const Vec3 at = body.state().position;
            const double error = std::hypot(at.x - state.position.x, at.y - state.position.y, at.z - state.position.z);
            EXPECT_LE(error, visitor.packed ? 0.002 : 0) << info.name;
            EXPECT_EQ(body.state().asleep, state.asleep) << info.name;
        }
    }

    [[nodiscard]] std::size_t present() const {
        return static_cast<std::size_t>(std::ranges::count(visitors_, false, &Visitor::left));
    }

    std::mt19937_64 random_;
    const netcode::Key key_ = netcode::random<netcode::Key>();
    Rig rig_;
    Seat* witness_ = nullptr;
    std::deque<Visitor> visitors_;
};

std::uint64_t number_from_environment(const char* name, std::uint64_t usual) {
    const char* text = std::getenv(name);
    return text == nullptr ? usual : std::stoull(text);
}

TEST(Soak, ReplicasConvergeAndCommandsAndEventsHappenOnce) {
    const std::uint64_t first = number_from_environment("TUMBLE_SOAK_FIRST", 1);
    const std::uint64_t count = number_from_environment("TUMBLE_SOAK_SEEDS", 8);
    for (std::uint64_t seed = first; seed < first + count; ++seed) {
        EXPECT_NO_THROW(SoakRun(seed).run());
        ASSERT_FALSE(HasFailure()) << "seed " << seed << " failed; repeat it with: ./dev soak 1 " << seed;
        if ((seed - first + 1) % 100 == 0) std::cerr << seed - first + 1 << " of " << count << " seeds passed\n";
    }
}

}  // namespace
}  // namespace tumble::test
