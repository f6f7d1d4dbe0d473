#include "server/ops/config.hpp"
#include "tests/host/authority.hpp"

namespace tumble::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

Spawn spawn_with(const std::function<void(BodyDef&)>& edit) {
    BodyDef body = ball("", {20, 5, 0});
    edit(body);
    return {body};
}

server::HostSettings settings_from(std::string_view toml) { return server::parse_config(toml, "").value().host; }

TEST(Policy, EachCapRefusesWhatIsJustOverItAndNamesTheField) {
    Rig rig(scene_with_floor());
    Seat& seat = rig.join(Transport::Udp, {});
    BodyDef anchor = ball("a", {0, 5, 0});
    anchor.gravity_scale = 0;
    ASSERT_TRUE(seat.run(Spawn{anchor}).ok());
    const auto hinge = [](Motor motor) {
        return AddJoint{{.a = "a", .type = HingeJoint{{0, 5, 0}, {0, 1, 0}, {}, motor}}};
    };
    const auto rope = [](double length) {
        return AddJoint{{.a = "a", .type = DistanceJoint{{0, 5, 0}, {0, 5 + length, 0}}}};
    };

    struct Cap {
        const char* field;
        double most;
        std::function<Command(double)> command;
    };
    // The commands that leave "a" where it is come first.
    const std::vector<Cap> caps{
        {"point", 50, [](double x) { return Impulse{"a", {}, Vec3{x, 5, 0}}; }},
        {"point", 50, [](double x) { return Force{"a", {}, Vec3{x, 5, 0}}; }},
        {"ticks", 30 * 60, [](double x) { return Torque{"a", {}, static_cast<std::uint32_t>(x)}; }},
        {"joint.anchor_b", 50, rope},
        {"field.stiffness", 1e7, [](double x) { return AddField{Spring{"a", {0, 5, 0}, x}}; }},
        {"joint.motor.max_force", 1e6, [&](double x) { return hinge({0, x}); }},
        {"joint.motor.speed", 100, [&](double x) { return hinge({-x, 1}); }},
        {"joint.motor.stiffness", 1e7, [&](double x) { return hinge({0, 1, 0, x}); }},
        {"restitution", 1, [](double x) { return Set{.body = "a", .restitution = x}; }},
        {"center_of_mass", 50, [](double x) { return Set{.body = "a", .center_of_mass = Vec3{x, 0, 0}}; }},
        {"mass", 1e7, [](double x) { return Set{.body = "a", .mass = x}; }},
        {"vehicle.wheels[0].max_torque", 1e6,
         [](double x) { return Set{.body = "a", .vehicle = Vehicle{.wheels = {{.radius = 1, .max_torque = x}}}}; }},
        {"force", 1e7, [](double x) { return Force{"a", {0, x, 0}}; }},
        {"torque", 1e7, [](double x) { return Torque{"a", {0, 0, -x}}; }},
        {"impulse", 1e6, [](double x) { return Impulse{"a", {x, 0, 0}}; }},
        {"velocity", 500, [](double x) { return Set{.body = "a", .velocity = Vec3{x, 0, 0}}; }},
        {"angular_velocity", 200, [](double x) { return Set{.body = "a", .angular_velocity = Vec3{x, 0, 0}}; }},
        {"body.velocity", 500, [](double x) { return spawn_with([&](BodyDef& b) { b.velocity.y = x; }); }},
        {"body.angular_velocity", 200,
         [](double x) { return spawn_with([&](BodyDef& b) { b.angular_velocity.y = x; }); }},
        {"body.mass", 1e7, [](double x) { return spawn_with([&](BodyDef& b) { b.mass = x; }); }},
        {"body.restitution", 1, [](double x) { return spawn_with([&](BodyDef& b) { b.restitution = x; }); }},
        {"body.gravity_scale", 10, [](double x) { return spawn_with([&](BodyDef& b) { b.gravity_scale = -x; }); }},
        {"body.shape", 50, [](double x) { return spawn_with([&](BodyDef& b) { b.shape = Sphere{x}; }); }},
    };
    for (const Cap& cap : caps) {
        EXPECT_THAT(seat.run(cap.command(1.01 * cap.most)).error,
                    AllOf(StartsWith(cap.field + std::string(": ")), HasSubstr("over the cap")));
        EXPECT_EQ(seat.run(cap.command(0.99 * cap.most)).error, "") << cap.field;
    }
}

TEST(Policy, MassAndSizeAreThoseThatTheBodyWouldHave) {
    Rig rig;
    Seat& seat = rig.join(Transport::Udp);
    // A cube of water, 40 m on a side.
    EXPECT_THAT(seat.run(Spawn{{.shape = Box{{20, 20, 20}}}}).error, HasSubstr("body.mass: 6.4e+07 kg"));
    EXPECT_THAT(seat.run(Spawn{{.shape = Sphere{1}, .mass = 1e-6}}).error, HasSubstr("under the least"));
    const Compound wide{std::vector<CompoundChild>{{Sphere{1}, {60, 0, 0}}, {Sphere{1}, {-60, 0, 0}}}};
    EXPECT_THAT(seat.run(Spawn{{.shape = wide}}).error, HasSubstr("body.shape: 61 m"));
}

TEST(Policy, AnEditCannotMakeWhatASpawnCouldNot) {
    Rig rig(scene_with_floor());
    Seat& seat = rig.join(Transport::Tcp);
    ASSERT_TRUE(seat.run(Spawn{{.name = "a", .shape = Sphere{1}, .position = {0, 5, 0}}}).ok());
    EXPECT_THAT(seat.run(Set{.body = "a", .motion = Motion::Kinematic}).error, HasSubstr("not dynamic"));
    EXPECT_THAT(seat.run(Set{.body = "a", .shape = Sphere{1, Scale{60, 60, 60}}}).error, StartsWith("shape: 60 m"));
    EXPECT_THAT(seat.run(Set{.body = "a", .shape = Box{{20, 20, 20}}}).error, StartsWith("mass: 6.4e+07 kg"));
    const Compound bouncy{{{.shape = Sphere{1}, .restitution = 2}}};
    EXPECT_THAT(seat.run(Set{.body = "a", .shape = bouncy}).error, HasSubstr("restitution"));
    EXPECT_EQ(seat.run(Set{.body = "a", .character = Character{}}).error, "");
    EXPECT_THAT(seat.run(Set{.body = "a", .remove = {RemovableKey::Character}}).error, HasSubstr("not dynamic"));
    EXPECT_EQ(seat.run(Set{.body = "a", .motion = Motion::Dynamic}).error, "");
    EXPECT_THAT(seat.run(Explode{{}, 5, 100}).error, HasSubstr("may make an explosion"));
    EXPECT_EQ(join_as_admin(rig).run(Explode{{}, 5, 100}).error, "");
}

TEST(Policy, APlayerSpawnsOnlyDynamicBodiesAndJoinsOnlyItsOwnExceptInAWorldItMade) {
    Rig rig(scene_with_floor({ball("prop", {3, 0.5, 0})}));
    Seat& seat = rig.join(Transport::Tcp);
    for (const BodyDef& fixed : {BodyDef{.shape = Plane{}}, BodyDef{.shape = Sphere{1}, .motion = Motion::Static},
                                 BodyDef{.shape = Sphere{1}, .motion = Motion::Kinematic}}) {
        EXPECT_THAT(seat.run(Spawn{fixed}).error, HasSubstr("may spawn a body that is not dynamic"));
    }
    EXPECT_TRUE(
        seat.run(Spawn{{.shape = Capsule{{0, 0, 0}, {0, 1, 0}, 0.3}, .position = {9, 1, 0}, .character = Character{}}})
            .ok());
    EXPECT_TRUE(seat.run(Spawn{ball("a", {0, 1, 0})}).ok());
    EXPECT_TRUE(seat.run(Spawn{ball("b", {0, 3, 0})}).ok());
    EXPECT_TRUE(seat.run(AddJoint{{.a = "a", .b = "b"}}).ok());
    EXPECT_THAT(seat.run(AddJoint{{.a = "a", .b = "prop"}}).error, HasSubstr("which the server owns"));

    EXPECT_EQ(error_of(seat, seat.client.create_world("own")), "");
    seat.client.join({"own"});
    EXPECT_EQ(seat.run(Spawn{{.shape = Box{{500, 1, 500}}, .motion = Motion::Static}}).error, "");
    EXPECT_EQ(join_as_admin(rig).run(Spawn{{.shape = Plane{}, .restitution = 2}}).error, "");
}

TEST(Policy, AWorldOverridesTheGeneralPolicyKeyByKey) {
    Rig rig(scene_with_floor({ball("prop", {3, 0.5, 0})}), settings_from(R"(
        [worlds.main]
        spawn = "admins"
        push = "creator"
        query = "admins"
        [worlds."v1.2"]
        create = "admins"
        [policy]
        bodies_per_player = 1
        set = "admins"
        despawn = "admins"
    )"));
    Seat& seat = rig.join(Transport::Udp);
    EXPECT_EQ(seat.run(Spawn{ball("a", {})}).error, "only admins may spawn");
    EXPECT_EQ(seat.run(Impulse{"prop"}).error, "only the world's creator and admins may push");
    EXPECT_EQ(seat.run(RayCast{}).error, "only admins may query");
    EXPECT_EQ(seat.run(Despawn{"prop"}).error, "only admins may despawn");
    EXPECT_EQ(error_of(seat, seat.client.create_world("v1.2")), "only admins may create this world");
    EXPECT_THAT(error_of(seat, seat.client.create_world("fast", {.tick_rate = 241})), HasSubstr("tick_rate: 241"));

    EXPECT_EQ(error_of(seat, seat.client.create_world("other")), "");
    seat.client.join({"other"});
    EXPECT_TRUE(seat.run(Spawn{ball("a", {})}).ok());
    EXPECT_EQ(seat.run(Spawn{ball("b", {})}).error, "a player may have at most 1 bodies");
    EXPECT_EQ(seat.run(Set{"a"}).error, "only admins may set a body");
}

TEST(Policy, AConfigNamesAKeyOrARankThatIsWrong) {
    EXPECT_THAT(server::parse_config("[worlds.a]\nmax_forc = 1", "").error().message, HasSubstr("worlds.a.max_force"));
    EXPECT_THAT(server::parse_config("[policy]\nspawn = 'all'", "").error().message, HasSubstr("\"everyone\""));
}

TEST(Policy, ASpectatorOnlyLooksAndATokenKeepsToItsWorlds) {
    Rig rig(scene_with_floor({ball("prop", {0, 0.5, 0})}));
    Seat& spectator = connect_with(rig, {.role = Role::Spectator});
    spectator.client.join();
    EXPECT_TRUE(spectator.run(RayCast{{0, 5, 0}, {0, -5, 0}}).hit);
    EXPECT_EQ(spectator.run(Impulse{"prop"}).error, "only players may push");
    EXPECT_EQ(error_of(spectator, spectator.client.create_world("w")), "only players may create this world");

    Seat& guest = connect_with(rig, {.worlds = {"den"}});
    EXPECT_THAT(error_of(guest, guest.client.join()), HasSubstr("does not allow the world \"main\""));
    EXPECT_THAT(error_of(guest, guest.client.create_world("lair")), HasSubstr("does not allow"));
    EXPECT_EQ(error_of(guest, guest.client.create_world("den")), "");
    std::vector<WorldInfo> listed;
    guest.client.on.worlds = [&](const WorldList& list) { listed = list.worlds; };
    guest.client.list_worlds();
    rig.run(1s);
    EXPECT_THAT(listed, ElementsAre(testing::Field(&WorldInfo::name, "den")));
}

TEST(Policy, HundredsOfBodiesCannotBePutAtOnePoint) {
    Rig rig(scene_with_floor());
    Seat& seat = rig.join(Transport::Tcp);
    seat.client.send(Spawn{ball("far", {30, 5, 0})});
    for (int i = 0; i < 500; ++i) seat.client.send(Spawn{ball("", {0, 5, 0})});
    EXPECT_THAT(seat.run(Set{"far", Vec3{0, 5, 0}}).error, HasSubstr("position: it would overlap 33 moving bodies"));
    EXPECT_EQ(seat.client.replica().size(), 2 + 33);
}

}  // namespace
}  // namespace tumble::test
