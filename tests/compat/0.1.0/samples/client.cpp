// Uses all of tumble::client, one request at a time. Usage: client HOST:PORT ADMIN_SECRET
// It is also played a recorded server, so it waits only for what stays true once it has happened.

#include <cmath>
#include <map>
#include <set>

#include <tumble/client.hpp>

#include "check.h"

using namespace tumble;
using namespace std::chrono_literals;

namespace {

class Session {
public:
    Session(const char* address, const char* admin_secret)
        : client(network_
                     .connect(address,
                              {.transport = Transport::Tcp,
                               .name = "sample",
                               .timeout = 60s,
                               .interpolation_delay = 50ms,
                               .history = 8,
                               .events_when_drawn = false,
                               .decode_snapshots = true,
                               .token = "",
                               .admin_secret = admin_secret,
                               .identity = "sample",
                               .resume = false,
                               .tls = false,
                               .ca_file = {}},
                              LinkConditions{.round_trip = {}, .jitter = {}, .loss = 0})
                     .value()) {
        client->on = {
            .joined = [this](const WorldInfo& world) { told.insert("joined " + world.name); },
            .result = [this](RequestId request, const CommandResult& result) { results_[request] = result; },
            .spawned = [this](const ReplicaBody& body) { told.insert("spawned " + body.info.name); },
            .shaped = [](const ReplicaBody& body) { CHECK(body.has_shape); },
            .event =
                [this](const Event& event) {
                    if (event.kind == EventKind::ContactBegin) contacts[event.b] = event;
                },
            .despawned = [this](const ReplicaBody& body) { told.insert("despawned " + body.info.name); },
            .left_view = [this](const ReplicaBody& body) { told.insert("left " + body.info.name); },
            .labelled = [this](const ReplicaBody& body) { told.insert("tag " + body.info.tag); },
            .value = [this](const KeyValue& entry) { told.insert(entry.key + " is " + entry.value); },
            .message = [this](const Custom& message) { told.insert(message.topic + ' ' + message.data); },
            .snapshot = [this](Tick /*tick*/) { told.insert("snapshot"); },
            .worlds = [this](const WorldList& list) { told.insert("world " + list.worlds.at(0).name); },
            .statistics = [this](const Statistics& all) { told.insert("clients " + std::to_string(all.clients)); },
            .clients = [this](const ClientList& list) { told.insert("client " + list.clients.at(0).name); },
            .status = [this](const WorldStatus& status) { told.insert(status.paused ? "paused" : "running"); },
            .closed = [this](const Goodbye& goodbye) { told.insert(describe(goodbye)); },
        };
    }

    void until(const std::function<bool()>& condition) {
        while (!condition()) {
            CHECK(client->state() != Client::State::Closed);
            network_.run_for(1ms);
        }
    }

    void hear(const std::string& news) {
        until([&] { return told.contains(news); });
    }

    CommandResult await(RequestId request) {
        until([&] { return results_.contains(request); });
        return results_.at(request);
    }

    CommandResult run(const Command& command) {
        CommandResult result = await(client->send(command));
        if (!result.ok()) fprintf(stderr, "%s\n", result.error.c_str());
        CHECK(result.ok());
        return result;
    }

private:
    Network network_;
    std::map<RequestId, CommandResult> results_;

public:
    std::shared_ptr<Client> client;
    std::set<std::string> told;
    std::map<BodyId, Event> contacts;
};

void drop_ball(Session& session) {
    const BodyId ball = session
                            .run(Spawn{.body = {.name = "ball",
                                                .shape = Sphere{.radius = 0.5},
                                                .motion = Motion::Dynamic,
                                                .position = {0, 1, 0},
                                                .rotation = {},
                                                .velocity = {},
                                                .angular_velocity = {},
                                                .mass = 2,
                                                .density = {},
                                                .friction = 0.5,
                                                .restitution = 0,
                                                .linear_damping = 0,
                                                .angular_damping = 0,
                                                .gravity_scale = 1,
                                                .trigger = false,
                                                .layer = 1,
                                                .mask = all_layers,
                                                .bullet = true,
                                                .character = {},
                                                .global = true,
                                                .tag = "toy",
                                                .data = "red"}})
                            .body;
    const Client& client = *session.client;
    const Replica& replica = client.replica();
    const ReplicaBody* body = replica.find("ball");
    CHECK(body != nullptr && body == replica.find(ball) && session.told.contains("spawned ball"));
    CHECK(body->info.owner == client.player() && body->info.mass == 2 &&
          std::get<Sphere>(body->info.shape).radius == 0.5);

    // It falls 0.5 m, and so lands at sqrt(2 g h).
    session.until([&] { return session.contacts.contains(ball) && body->state().position.y < 0.6; });
    const Event& landing = session.contacts.at(ball);
    CHECK(landing.a == replica.find("floor")->info.id && std::abs(landing.speed - std::sqrt(10.0)) < 0.3);
    CHECK(landing.normal.y > 0.99 && landing.impulse > 0 && landing.point.y < 0.1 && landing.tick <= replica.tick());
    CHECK(body->state_at(client.draw_tick()).position.y <= 1.01 && replica.bodies().size() == replica.size());
}

void query(Session& session) {
    const Vec3 above{5, 1, 0}, below{5, -1, 0};
    const CommandResult ray = session.run(
        RayCast{.from = above, .to = below, .all = true, .mask = 1, .triggers = false, .ignore = "ball", .moment = 0});
    const Hit& hit = ray.hit.value();
    CHECK(std::abs(hit.t - 0.5) < 1e-3 && hit.normal.y > 0.99 && hit.point.x == 5 && ray.hits.size() == 1 &&
          ray.moment);
    CHECK(session
              .run(ShapeCast{.shape = Box{.half_extents = {0.5, 0.5, 0.5}}, .from = above, .to = below, .rotation = {}})
              .hit->body == hit.body);
    const std::vector<Point> corners{{0, 0, 0}, {0, 0, 1}, {1, 0, 0}, {0, 1, 0}};
    const Compound solids{
        .children = {CompoundChild{.shape = Aabb{.half_extents = {1, 1, 1}}, .position = {}, .rotation = {}},
                     {Capsule{.start = {}, .end = {0, 1, 0}, .radius = 1}},
                     {Cylinder{.radius = 1, .half_height = 1}},
                     {Hull{.points = corners}}}};
    CHECK(session.run(Overlap{.shape = solids, .position = below, .rotation = {}}).bodies == std::vector{hit.body});
    session.run(Spawn{{.shape = Plane{.normal = {0, 1, 0}, .d = 50}}});
    session.run(Spawn{{.shape = Mesh{.vertices = corners, .triangles = {Triangle{0, 1, 2}}}, .position = {9, 9, 9}}});
    session.run(Spawn{{.shape = HeightField{.heights = {{0, 0}, {0, 1}}, .cell_size = 1}, .position = {9, 20, 9}}});
}

void join_and_push(Session& session) {
    const Motor motor{.speed = 1, .max_force = 1};
    const Vec3 anchor{0, 2, 0}, up{0, 1, 0};
    for (const JointType& type : std::vector<JointType>{
             FixedJoint{.anchor = anchor},
             BallJoint{.anchor = anchor, .axis = up, .cone = 1, .twist = Range{-1, 1}},
             DistanceJoint{.anchor_a = up,
                           .anchor_b = anchor,
                           .limits = Range{0, 2},
                           .spring = JointSpring{.stiffness = 1, .damping = 1, .rest_length = 1}},
             SliderJoint{.anchor = anchor, .axis = up, .limits = Range{-1, 1}, .motor = motor},
         }) {
        session.run(AddJoint{{.name = "tie", .a = "ball", .b = {}, .type = type, .break_force = 1e6}});
        session.run(RemoveJoint{.joint = "tie"});
    }
    const HingeJoint hinge{.anchor = anchor, .axis = up, .limits = Range{-1, 1}, .motor = motor};
    const JointId id = session.run(AddJoint{.joint = {.name = "axle 2", .a = "ball", .type = hinge}}).joint;
    const Replica& replica = session.client->replica();
    CHECK(replica.find_joint(id)->kind == JointKind::Hinge && replica.joints().at(id).b == BodyId::None);
    session.run(SetMotor{.joint = "axle 2", .speed = 2, .max_force = 2});
    session.run(Force{.body = "ball", .force = up, .point = up, .ticks = 2});
    session.run(Torque{.body = "ball", .torque = up, .ticks = 2});
    session.run(Impulse{.body = "ball", .impulse = up, .point = up});
    session.run(Set{.body = "ball", .position = up, .rotation = Quat{}, .velocity = up, .angular_velocity = up});
    session.run(AddField{.field = Spring{.body = "ball", .anchor = anchor, .stiffness = 1, .damping = 1}});
    session.run(Spawn{{.name = "hero",
                       .shape = Capsule{{0, 0.5, 0}, {0, 1.5, 0}, 0.5},
                       .position = {0, 0, 5},
                       .character = Character{.step_height = 0.3, .max_slope = 0.7, .push_force = 500, .mass = 80}}});
    session.run(Move{.body = "hero", .velocity = {1, 0, 0}, .jump = 1});
}

void talk(Session& session) {
    Client& client = *session.client;
    session.run(SetData{.body = "ball", .data = "blue"});
    session.run(SetTag{.body = "ball", .tag = "prize"});
    session.hear("tag prize");
    CHECK(session.await(client.send(SetTag{"ball", "forbidden"})).error == "not that tag");
    CHECK(session.await(client.send(Custom{.topic = "echo", .data = "hello"})).ok());
    session.hear("echo hello");
    CHECK(client.replica().values().at("phase") == "1");
    session.run(Despawn{.body = "ball"});
    session.hear("despawned ball");
    CHECK(session.await(client.set_view({.radius = 15, .center = {}, .body = BodyId::None})).ok());
    session.hear("left raft");
}

void administer(Session& session) {
    Client& client = *session.client;
    client.get_statistics();
    session.hear("clients 1");
    client.list_clients();
    session.hear("client sample");
    CHECK(!session.await(client.kick(PlayerId{99}, "nobody has that id")).ok());
    CHECK(
        session.await(client.control_world({.name = "main", .action = WorldAction::Step, .ticks = 1, .tick = 0})).ok());
    session.hear("paused");
    CHECK(session.await(client.create_world("side", {.tick_rate = 20, .gravity = {}})).ok());
    CHECK(!session.await(client.join({.name = "nowhere"})).ok());
    client.join({.name = "side"});
    session.hear("joined side");
    session.run(AddField{Attractor{.position = {}, .strength = 1}});
    session.run(AddField{Drag{.coefficient = 1}});
    session.run(SetValue{.key = "score", .value = "3"});
    session.hear("score is 3");
    CHECK(session.await(client.leave()).ok() && !client.joined());
    CHECK(session.await(client.control_world({"side", WorldAction::Delete})).ok());
}

void mint() {
    const TokenOptions options{.servers = {"127.0.0.1:7777"},
                               .role = Role::Spectator,
                               .name = "Ada",
                               .worlds = {"main"},
                               .client_id = 7,
                               .lifetime = 60s,
                               .timeout = 10s};
    // 2,048 bytes in base64.
    CHECK(make_token(std::string(64, '1'), options).value().size() == 2732);
    CHECK(!make_token("no key", options).error().message.empty());
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): it fails the test
    CHECK(argc == 3);
    mint();
    Session session(argv[1], argv[2]);
    Client& client = *session.client;
    client.list_worlds();
    session.hear("world main");
    CHECK(client.role() == Role::Admin && !client.resuming() && client.unanswered() == 0);
    client.join(
        {.name = std::string(default_world),
         .events = true,
         .packed = true,
         .velocities = true,
         .budget = 0,
         .view = {},
         .filter = {.kinds = EventFilter::bit_of(EventKind::ContactBegin), .min_impulse = 0, .everywhere = true},
         .predict = false});
    session.hear("joined main");
    CHECK(client.replica().world().settings.tick_rate == 60 && client.interpolation_delay() == 50ms);
    client.set_input({.move = {}, .aim = {0, 0, 1}, .held = 1, .pressed = 2, .jump = 0});
    session.hear("input held");

    drop_ball(session);
    query(session);
    join_and_push(session);
    talk(session);
    const ClientCounters& counters = client.counters();
    CHECK(session.told.contains("snapshot") && counters.checksums > 0 && counters.mismatches == 0 &&
          counters.states > 0);
    CHECK(counters.bytes_received > 0 && client.server_tick() > 0 && to_seconds(client.round_trip()) >= 0);
    administer(session);
    client.close();
    session.until([&] { return client.state() == Client::State::Closed; });
    CHECK(client.goodbye().reason == CloseReason::Left);
}
