// Uses what is new in tumble::client, one request at a time. Usage: client HOST:PORT ADMIN_SECRET
// It is also played a recorded server, so it waits only for what stays true once it has happened. Its predictor is
// there to read that server's prediction updates.

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <tumble/client.hpp>
#include <tumble/predict.hpp>

#include "check.h"

using namespace tumble;
using namespace std::chrono_literals;

namespace {

bool near(double a, double b, double tolerance = 0.05) { return std::abs(a - b) <= tolerance; }

class Session {
public:
    Session(const char* address, const char* admin_secret)
        : client(network_
                     .connect(address, {.transport = Transport::Tcp,
                                        .timeout = 60s,
                                        .events_when_drawn = false,
                                        .admin_secret = admin_secret,
                                        .resume = false})
                     .value()) {
        client->on = {
            .joined = [this](const WorldInfo& world) { told.insert("joined " + world.name); },
            .result = [this](RequestId request, const CommandResult& result) { results_[request] = result; },
            .worlds = [this](const WorldList& list) { worlds = list; },
            .statistics = [this](const Statistics& all) { statistics = all; },
            .edited = [this](const ReplicaBody& body) { told.insert("edited " + body.info.name); },
            .water = [this](const std::vector<Water>& all) { told.insert("waters " + std::to_string(all.size())); },
            .debug_lines = [this](const DebugLines& lines) { drawn = lines; },
            .control_event = [this](const ControlEvent& event) { control_events[event.name] = event; },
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
        const CommandResult& result = results_.at(request);
        if (!result.ok()) fprintf(stderr, "%s\n", result.error.c_str());
        CHECK(result.ok());
        return result;
    }

    CommandResult run(const Command& command) { return await(client->send(command)); }

    [[nodiscard]] const ReplicaBody& body(std::string_view name) const {
        const ReplicaBody* found = client->replica().find(name);
        CHECK(found != nullptr);
        return *found;
    }

private:
    Network network_;
    std::map<RequestId, CommandResult> results_;

public:
    std::shared_ptr<Client> client;
    std::set<std::string> told;
    std::optional<WorldList> worlds;
    std::optional<Statistics> statistics;
    std::optional<DebugLines> drawn;
    std::map<std::string, ControlEvent> control_events;
};

void list(Session& session) {
    session.client->list_worlds();
    session.until([&] { return session.worlds.has_value(); });
    const WorldList& list = *session.worlds;
    const Permissions may = list.worlds.at(0).permissions.value();
    CHECK(may.spawn && may.spawn_character && may.spawn_fixed && may.push && may.despawn);
    CHECK(list.may_create && list.missing.empty() && list.games.size() <= list.scenes.size());
}

void look(Session& session) {
    const Replica& replica = session.client->replica();
    const std::vector<FileInfo>& files = replica.world().files;
    const auto level = std::ranges::find(files, "level.gltf", &FileInfo::name);
    CHECK(level != files.end() && level->hash.size() == 64 && level->size > 0 && level->body_nodes.at(0) == 0b111'0011);
    const Placement& placement = level->placements.at(0);
    CHECK(placement.position.x == 100 && placement.rotation.y == 1 && placement.scale == 2);
    const Water& tank = replica.water().at(0);
    CHECK(tank.name == "tank" && tank.max.y == 10 && tank.density == 800 && tank.linear_drag == 3);
    CHECK(session.body("parcel").info.visual == "prop.glb#Prop" && !session.body("ghost").enabled());
    const BodyTraits& belt = session.body("belt").info.traits.value();
    CHECK(belt.surface_velocity.x == 2 && belt.one_way.y == 1 && !belt.mass && !belt.density && !belt.visible_to);
    CHECK(session.body("bead").info.traits.value().lock_position == (Axes{true, false, true}));
    CHECK(session.body("bead").info.traits->lock_rotation[1] && session.body("parcel").info.traits.value().group == 2);
    CHECK(session.body("parcel").info.traits->rolling_resistance == 0.125);

    const ReplicaBody& car = session.body("car");
    const BodyTraits& traits = car.info.traits.value();
    CHECK(traits.enabled && traits.center_of_mass.value().y == -0.125 && traits.inertia.value().z == 400);
    CHECK(traits.vehicle.value().wheels.size() == 4 && !session.body("parcel").vehicle());
    const VehicleState state = car.vehicle().value();
    const WheelState& wheel = state.wheels.at(0);
    CHECK(wheel.grounded && near(wheel.travel, 0.1) && near(wheel.steer, 0.25) && near(wheel.slip, 0, 0.3));
    CHECK(near(wheel.spin, 0, 0.5) && state.gear == 1 && near(state.rpm, 900, 100));
    CHECK(car.vehicle_at(session.client->draw_tick()).value().wheels.size() == 4);
}

void play(Session& session, predict::Predictor& predictor) {
    Client& client = *session.client;
    client.set_input({.move = {1, 0, 0}, .pressed = 1, .axes = {0.5, 0, 0, 0}});
    session.until([&] {
        predictor.update();
        const ReplicaBody* own = client.replica().find(predictor.body());
        return own != nullptr && own->state().velocity.x > 1.9 && session.control_events.contains("dash") &&
               client.memory().contains("lean") && predictor.memory().contains("lean");
    });
    // The predictor runs the control script that it was sent, and so gets ahead of the server.
    session.until([&] {
        predictor.update();
        return predictor.memory().at("ticks").value > client.memory().at("ticks").value;
    });
    const ControlEvent& dash = session.control_events.at("dash");
    CHECK(dash.body == predictor.body() && dash.data == "far" && dash.tick > 0);
    const Memory& memory = client.memory();
    CHECK(memory.at("lean") == (MemoryValue{.value = 0.5, .kind = MemoryKind::Number}));
    CHECK(memory.at("ticks").kind == MemoryKind::Integer && memory.at("stunned").kind == MemoryKind::Boolean);
    static_assert(max_memory_keys >= 32 && max_memory_key_bytes >= 256);
    const BodyState state = client.replica().find(dash.body)->state();
    CHECK(state.ground == session.body("floor").info.id && near(state.ground_normal.y, 1));
}

void build(Session& session) {
    const Wheel wheel{.position = {0, -1, 0},
                      .radius = 0.5,
                      .travel = 0.25,
                      .stiffness = 100,
                      .damping = 10,
                      .friction = 1,
                      .max_torque = 1,
                      .max_brake = 1,
                      .max_steer = 0.5,
                      .max_handbrake = 1,
                      .width = 0.25,
                      .inertia = 1};
    const Vehicle vehicle{.forward = {1, 0, 0},
                          .wheels = {wheel, wheel},
                          .engine = Engine{.max_torque = 1,
                                           .idle_rpm = 900,
                                           .max_rpm = 7000,
                                           .torque_curve = {1, 1},
                                           .braking = 0,
                                           .gears = {3, 2},
                                           .reverse_gear = 3,
                                           .final_drive = 4,
                                           .shift_time = 0.25},
                          .differentials = {Differential{.left = 0, .right = 1, .share = 1, .lock = 1}},
                          .anti_roll_bars = {AntiRollBar{.left = 0, .right = 1, .stiffness = 1}}};
    const Scale twice{2, 2, 2};
    const Vec3 ones{1, 1, 1};
    const std::vector<Point> corners{{0, 0, 0}, {0, 0, 1}, {1, 0, 0}, {0, 1, 0}};
    const Compound solids{
        .children = {CompoundChild{.shape = Box{.half_extents = ones, .scale = twice}, .friction = 0, .restitution = 1},
                     {Aabb{.half_extents = ones, .scale = twice}},
                     {Capsule{.end = ones, .radius = 1, .scale = twice}},
                     {Cylinder{.radius = 1, .half_height = 1, .scale = twice}},
                     {Hull{.points = corners, .scale = twice, .file = ""}}},
        .scale = Scale{0.25, 0.25, 0.25}};
    session.run(Spawn{{.name = "toy",
                       .shape = solids,
                       .position = {0, 9, 0},
                       .enabled = false,
                       .lock_position = {true, true, true},
                       .lock_rotation = {},
                       .center_of_mass = Vec3{},
                       .inertia = ones,
                       .rolling_resistance = 0.5,
                       .surface_velocity = {},
                       .one_way = {},
                       .group = 5,
                       .vehicle = vehicle,
                       .visual = "kart",
                       .visible_to = Visibility{.players = {}, .teams = {"red"}}}});
    CHECK(session.body("toy").info.visual == "kart" && session.body("toy").vehicle());
    session.run(Drive{.body = "toy", .throttle = 1, .steer = 1, .brake = 0, .handbrake = 0});
    session.run(Set{.body = "toy",
                    .enabled = true,
                    .shape = Sphere{.radius = 0.25, .scale = twice},
                    .motion = Motion::Dynamic,
                    .mass = 2,
                    .density = {},
                    .friction = 0.25,
                    .restitution = 0.5,
                    .linear_damping = 0,
                    .angular_damping = 0,
                    .gravity_scale = 0,
                    .trigger = false,
                    .layer = 1,
                    .mask = all_layers,
                    .bullet = false,
                    .character = {},
                    .global = true,
                    .tag = "ball",
                    .data = "red",
                    .lock_position = Axes{},
                    .lock_rotation = Axes{},
                    .center_of_mass = {},
                    .inertia = {},
                    .rolling_resistance = 0,
                    .surface_velocity = Vec3{},
                    .one_way = Vec3{},
                    .group = 0,
                    .vehicle = {},
                    .remove = {RemovableKey::Character, RemovableKey::Vehicle, RemovableKey::CenterOfMass,
                               RemovableKey::Inertia, RemovableKey::VisibleTo},
                    .owner = {},
                    .visual = "marble",
                    .visible_to = {}});
    session.hear("edited toy");
    const ReplicaBody& toy = session.body("toy");
    CHECK(toy.enabled() && !toy.vehicle() && toy.info.mass == 2 && std::get<Sphere>(toy.info.shape).radius == 0.5);
    // Half way to the radius, 2 kg get half of 8 N s.
    session.run(Explode{.position = {-1, 9, 0}, .radius = 2, .impulse = 8, .cover = true, .mask = 1});
    session.until([&] { return near(toy.state().velocity.x, 2); });

    session.run(Spawn{{.shape = Plane{.d = 50, .scale = twice}}});
    session.run(Spawn{{.shape = HeightField{.heights = {{0, 0}, {0, 1}}, .scale = twice}, .position = {9, 20, 9}}});
    session.run(Spawn{{.shape = Mesh{.vertices = corners,
                                     .triangles = {Triangle{0, 1, 2}},
                                     .scale = twice,
                                     .materials = {Material{.friction = 0, .restitution = 1}},
                                     .triangle_materials = {0}},
                       .position = {9, 9, 9}}});
    const Character gait{
        .acceleration = 1, .braking = 1, .air_control = 0, .grip = true, .pushable = true, .contact_events = true};
    session.run(Spawn{{.shape = Sphere{0.5}, .position = {0, 0.5, 5}, .character = gait}});
}

void use_joints(Session& session) {
    const Motor servo{.max_force = 100, .target = 0, .stiffness = 100, .damping = 10};
    const GenericJoint strut{
        .anchor = {0, 9, 0},
        .rotation = {},
        .linear = JointAxes{.x = JointAxis{.limits = Range{-1, 1}, .motor = servo}, .y = {}, .z = {}},
        .angular = {}};
    const JointId id =
        session.run(AddJoint{{.name = "strut", .a = "toy", .type = strut, .break_torque = 1e6, .collide = true}}).joint;
    CHECK(session.client->replica().find_joint(id)->kind == JointKind::Generic);
    session.run(SetMotor{.joint = "strut",
                         .target = 0.5,
                         .stiffness = 200,
                         .damping = 20,
                         .axis = GenericAxis::LinearX,
                         .keep_speed = true,
                         .keep_max_force = true});
    session.await(session.client->send(Custom{"borrow", "flail lift"}));
    const BallMotor muscle{.target = {}, .stiffness = 1, .damping = 1, .max_force = 1};
    session.run(AddJoint{{.name = "wrist", .a = "flail", .type = BallJoint{.anchor = {10, 5, 0}, .motor = muscle}}});
    session.run(SetMotor{.joint = "wrist", .max_force = 1, .target_rotation = Quat{}});

    const Command query = JointState{.joint = "mount", .axis = GenericAxis::AngularY};
    const CommandResult mount = session.run(query);
    CHECK(mount.position.value() > 0 && near(mount.speed.value(), 2) && near(mount.force.value(), 20, 2));
    CHECK(near(mount.torque.value(), 0, 1) && answer_to(query) == Answer::JointState);
    const ContactPoint contact = session.run(Contacts{.body = "parcel"}).contacts.at(0);
    CHECK(contact.body == session.body("floor").info.id && near(contact.point.y, 0) && near(contact.normal.y, 1));
    CHECK(contact.impulse >= 0 && answer_to(Contacts{}) == Answer::Contacts);
}

void command(Session& session) {
    const SpawnPrefab flail{.prefab = "flail", .name = "spare", .position = {0, 20, 0}, .rotation = {}, .velocity = {}};
    CHECK(session.run(flail).bodies.at(1) == session.body("spare/head").info.id);
    session.run(MoveTo{.body = "lift", .position = Vec3{70, 0.5, 0}, .rotation = Quat{}, .ticks = 2});
    session.until([&] { return near(session.body("lift").state().position.y, 0.5); });
    session.run(SetMemory{.body = "car", .key = "fuel", .value = 1, .kind = MemoryKind::Integer});
    session.run(AddField{Spring{.body = "toy", .stiffness = 1, .name = "b"}});

    session.await(session.client->send(Custom{"draw", ""}));
    session.until([&] { return session.drawn.has_value(); });
    const DebugLine& line = session.drawn->lines.at(0);
    CHECK(session.drawn->tick > 0 && line.from.y == 0 && line.to.y == 1 && line.color == 0xff0000 && line.seconds == 2);
}

void observe_match(Session& session) {
    Client& client = *session.client;
    session.await(client.create_match(
        MatchOptions{.name = "final", .settings = {}, .scene = "match", .params = R"({"mode": "solo"})", .seed = 3}));
    client.join({.name = "final", .observe = true, .wheels = false});
    session.hear("joined final");
    session.until([&] { return client.replica().values().contains("terms"); });
    CHECK(client.replica().world().settings.fixed_views && client.replica().values().at("terms") == "solo 3");
    session.run(AddField{Attractor{.strength = 0, .name = "a"}});
    session.run(AddField{Drag{.coefficient = 0, .name = "c"}});
    session.run(RemoveField{.field = "c"});
    session.run(AddField{Water{.min = {0, 30, 0}, .max = {1, 31, 1}, .flow = {1, 0, 0}, .angular_drag = 1}});
    session.hear("waters 1");
    client.get_statistics();
    session.until([&] { return session.statistics.has_value(); });
    CHECK(static_cast<double>(session.statistics->skipped_ticks) <= 2 * 60 * (session.statistics->uptime + 1));
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): it fails the test
    CHECK(argc == 3);
    Session session(argv[1], argv[2]);
    Client& client = *session.client;
    list(session);
    client.join({.packed = true, .velocities = true, .predict = true, .debug_lines = true});
    predict::Predictor predictor(client);
    session.hear("joined main");
    look(session);
    play(session, predictor);
    build(session);
    use_joints(session);
    command(session);
    CHECK(client.counters().checksums > 0 && client.counters().mismatches == 0);
    observe_match(session);
    client.close();
    session.until([&] { return client.state() == Client::State::Closed; });
}
