// Clients of both versions follow a world with cars, characters, water and generic joints, which is edited at random.

#include <map>

#include "server/replication/audience.hpp"
#include "tests/host/game_bodies.hpp"

namespace tumble::test {
namespace {

constexpr Tick last_edit_tick = 600;
constexpr int edited_bodies = 24;

std::string edited_name(std::size_t index) { return "b" + std::to_string(index); }

Shape random_shape(std::minstd_rand& random) {
    const double size = 0.2 + 0.1 * static_cast<double>(random() % 6);
    switch (random() % 4) {
        case 0: return Sphere{size};
        case 1: return Box{{size, 0.3, 0.4}};
        case 2: return Compound{{CompoundChild{.shape = Sphere{size}, .friction = 0.1}}};
        default: break;
    }
    // Too large to go with its body.
    std::vector<Point> points;
    for (float angle = 0; points.size() < 100; angle += 0.7F) {
        points.push_back({static_cast<float>(size) * std::cos(angle), points.size() % 2 == 0 ? 0.3F : -0.3F,
                          static_cast<float>(size) * std::sin(angle)});
    }
    return Hull{std::move(points)};
}

/// Some of these are refused, which does no harm.
Command random_edit(std::minstd_rand& random) {
    const std::string name = edited_name(random() % edited_bodies);
    const auto within = [&](double most) { return most * (static_cast<double>(random() % 201) / 100 - 1); };
    const bool mostly = random() % 4 != 0;
    switch (random() % 12) {
        case 0: return Set{.body = name, .motion = mostly ? Motion::Dynamic : Motion::Static};
        case 1: return Set{.body = name, .enabled = mostly};
        case 2: return Set{.body = name, .global = !mostly};
        case 3: return Set{.body = name, .owner = PlayerId{random() % 9}};
        case 4: return Set{.body = name, .position = Vec3{within(25), 2, within(25)}, .friction = 1 + within(0.5)};
        case 5: return Set{.body = name, .vehicle = car("", {}, 2 + static_cast<int>(random() % 3)).vehicle};
        case 6: return Set{.body = name, .shape = walker("").shape, .character = Character{.acceleration = 20}};
        case 7: return Move{name, {within(3), 0, within(3)}, 3};
        case 8: return Drive{name, within(1), within(1)};
        case 9: return Set{.body = name, .remove = {RemovableKey::Vehicle, RemovableKey::Character}};
        default: return Set{.body = name, .shape = random_shape(random)};
    }
}

server::Scene restless_scene(std::uint32_t seed) {
    std::minstd_rand random(seed);
    server::Scene scene = scene_with_floor();
    for (int i = 0; i < edited_bodies; ++i) {
        const auto [row, column] = std::div(i, 6);
        const Vec3 place{6.0 * column - 15, 1, 8.0 * row - 12};
        const std::string name = edited_name(i);
        scene.bodies.push_back(i % 3 == 0 ? car(name, place) : i % 3 == 1 ? walker(name, place) : ball(name, place));
        if (i % 6 == 2) scene.joints.push_back({.a = name, .type = GenericJoint{place, {}, {.y = JointAxis{}}}});
    }
    const Water pond{.min = {0, 0, 0}, .max = {20, 1, 20}, .name = "pond"};
    scene.fields = {pond};
    for (Tick tick = 1; tick < last_edit_tick; ++tick) {
        for (auto edits = random() % 3; edits > 0; --edits) scene.commands.push_back({tick, {}, random_edit(random)});
        if (tick % 100 == 0) scene.commands.push_back({tick, {}, RemoveField{"pond"}});
        if (tick % 100 == 50) scene.commands.push_back({tick, {}, AddField{pond}});
    }
    return scene;
}

/// The same world with no network, and what each body did at each tick.
struct Reference {
    struct Moment {
        BodyState state;
        std::optional<VehicleState> vehicle;
    };

    explicit Reference(const server::Scene& scene) : sim(server::Simulation::create(scene).value()) {
        physics::Workers workers;
        for (; sim->tick() <= last_edit_tick; sim->step(workers)) {
            for (const BodyId body : sim->bodies())
                moments[{sim->tick(), body}] = {sim->state(body), sim->vehicle(body)};
        }
    }

    std::unique_ptr<server::Simulation> sim;
    std::map<std::pair<Tick, BodyId>, Moment> moments;
};

/// Compares the details of each body whose state is of that tick. Returns how many there were.
int check_details(const Replica& replica, Tick tick, const Reference& reference) {
    int checked = 0;
    for (const ReplicaBody* body : replica.bodies()) {
        const auto found = reference.moments.find({tick, body->info.id});
        const auto before = reference.moments.find({tick - 1, body->info.id});
        if (found == reference.moments.end() || before == reference.moments.end()) continue;
        const auto& [state, vehicle] = found->second;
        const bool moving = apart(state.position, before->second.state.position) > 0.01;
        if (!moving || apart(body->state().position, state.position) > 0.002) continue;
        if (state.grounded) {
            EXPECT_EQ(body->state().ground, state.ground) << body->info.name << " at " << tick;
            ++checked;
        }
        const std::optional<VehicleState> received = body->vehicle();
        if (!vehicle || !received || state.grounded || body->info.character) continue;
        for (std::size_t i = 0; i < std::min(vehicle->wheels.size(), received->wheels.size()); ++i, ++checked) {
            EXPECT_NEAR(received->wheels[i].travel, vehicle->wheels[i].travel, 0.0011) << tick;
            EXPECT_NEAR(received->wheels[i].steer, vehicle->wheels[i].steer, 0.004) << tick;
            EXPECT_EQ(received->wheels[i].grounded, vehicle->wheels[i].grounded) << tick;
        }
    }
    return checked;
}

void check_nothing_new(const Replica& replica) {
    EXPECT_TRUE(replica.water().empty());
    for (const auto& [id, joint] : replica.joints()) EXPECT_NE(joint.kind, JointKind::Generic);
    for (const ReplicaBody* body : replica.bodies()) {
        EXPECT_TRUE(body->enabled() && !body->vehicle() && body->state().ground == BodyId::None);
        const auto* compound = std::get_if<Compound>(&body->info.shape);
        EXPECT_TRUE(compound == nullptr || !compound->children[0].friction);
    }
}

void check_descriptions(const Seat& seat, const server::Simulation& sim) {
    const Replica& replica = seat.client.replica();
    const bool old = seat.client.agreed_version() == 1;
    for (const ReplicaBody* body : replica.bodies()) {
        BodyInfo expected = sim.info(body->info.id);
        EXPECT_EQ(body->enabled(), old || !expected.traits || expected.traits->enabled);
        if (old) expected.shape = server::without_materials(expected.shape);
        expected.traits = body->info.traits;
        EXPECT_TRUE(body->info == expected) << expected.name;
    }
    for (const BodyId id : sim.bodies()) {
        const BodyInfo& body = sim.info(id);
        EXPECT_TRUE(seat.sees(body.name) || (!body.global && body.owner != seat.client.player())) << body.name;
    }
    EXPECT_EQ(replica.joints().size(), sim.joints().size());
    for (const auto& [id, joint] : replica.joints()) EXPECT_EQ(joint.owner, sim.info(id).owner);
}

TEST(EditSoak, ClientsOfBothVersionsFollowRandomEditsUnderLoss) {
    for (const std::uint32_t seed : {1U, 2U}) {
        const server::Scene scene = restless_scene(seed);
        const Reference reference(scene);
        Rig rig(scene, {}, seed);
        std::vector<Seat*> seats;
        int checked = 0;
        for (std::uint32_t i = 0; i < 8; ++i) {
            const bool old = i % 2 == 0;
            rig.client_versions.newest = old ? 1 : 2;
            Seat& seat = rig.connect({}, {.round_trip = 80ms, .jitter = 30ms, .loss = 0.1, .duplicates = 0.05});
            seat.client.join({.packed = i % 4 >= 2, .view = {.radius = i >= 4 ? 12.0 : 0.0}, .predict = i % 3 == 0});
            const Replica& replica = seat.client.replica();
            seat.client.on.snapshot = [&, old](Tick tick) {
                old ? check_nothing_new(replica) : void(checked += check_details(replica, tick, reference));
            };
            if (old) seat.client.on.edited = [](const ReplicaBody& /*body*/) { ADD_FAILURE() << "an edit came"; };
            seats.push_back(&seat);
        }
        rig.run(from_seconds(last_edit_tick / 60.0) + 4s);
        EXPECT_GT(checked, 1000);
        EXPECT_LE(rig.largest_datagram, 1225U);
        for (const Seat* seat : seats) {
            ASSERT_FALSE(seat->closed()) << describe(seat->client.goodbye());
            EXPECT_GT(seat->client.counters().checksums, 5U);
            EXPECT_EQ(seat->client.counters().mismatches, 0U);
            check_descriptions(*seat, *reference.sim);
        }
    }
}

}  // namespace
}  // namespace tumble::test
