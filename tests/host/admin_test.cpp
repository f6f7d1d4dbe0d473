#include "tests/host/authority.hpp"

namespace tumble::test {
namespace {

using testing::HasSubstr;

CommandResult control_main(Seat& admin, WorldAction action, std::uint32_t ticks = 1) {
    return admin.await(admin.client.control_world({.action = action, .ticks = ticks}));
}

TEST(Admin, APlayerMayDoNoneOfIt) {
    Rig rig;
    Seat& seat = rig.join(Transport::Udp);
    Client& client = seat.client;
    for (const RequestId request : {client.list_clients(), client.kick(client.player()), client.control_world({})}) {
        EXPECT_EQ(error_of(seat, request), "only admins may do that");
    }
}

TEST(Admin, ListsAndKicksClients) {
    Rig rig;
    Seat& pest = rig.join(Transport::Udp);
    Seat& admin = join_as_admin(rig);
    ASSERT_TRUE(pest.run(Spawn{ball("litter", {})}).ok());
    std::vector<ClientInfo> listed;
    admin.client.on.clients = [&](const ClientList& list) { listed = list.clients; };
    admin.client.list_clients();
    rig.run(1s);
    ASSERT_EQ(listed.size(), 2);
    EXPECT_EQ(listed[0].player, pest.client.player());
    EXPECT_EQ(listed[0].world, "main");
    EXPECT_THAT(listed[0].address, HasSubstr("192.0.2."));
    EXPECT_EQ(listed[1].role, Role::Admin);

    EXPECT_THAT(error_of(admin, admin.client.kick(listed[0].player, "a\nb")), HasSubstr("reason"));
    EXPECT_EQ(error_of(admin, admin.client.kick(listed[0].player, "be nice")), "");
    rig.run(1s);
    EXPECT_EQ(describe(pest.client.goodbye()), "kicked: be nice");
    EXPECT_FALSE(admin.sees("litter"));
    EXPECT_THAT(error_of(admin, admin.client.kick(listed[0].player)), HasSubstr("no player"));
    EXPECT_EQ(error_of(admin, admin.client.kick(admin.client.player())), "");
    EXPECT_TRUE(rig.run_until([&] { return admin.closed(); }));
}

TEST(Admin, APausedWorldTakesOnlyTheStepsAskedForAndReplicasCatchUpOverALossyLink) {
    Rig rig(bouncing_balls(60));
    Seat& admin = join_as_admin(rig);
    Seat& seat = rig.join(Transport::Udp, {.round_trip = 100ms, .loss = 0.3});
    const Tick paused = control_main(admin, WorldAction::Pause).tick;
    rig.run(3s);
    EXPECT_TRUE(seat.client.replica().world().paused);
    EXPECT_EQ(seat.client.server_tick(), paused);
    EXPECT_EQ(seat.world(), admin.world());
    EXPECT_EQ(seat.run(Impulse{"ball0"}).error, "the world is paused");

    const RequestId spawn = admin.client.send(Spawn{ball("new", {0, 50, 9})});
    EXPECT_EQ(control_main(admin, WorldAction::Step, 30).tick, paused + 30);
    EXPECT_EQ(admin.await(spawn).tick, paused);
    Seat& late = rig.join(Transport::Udp);
    rig.run(3s);
    EXPECT_NEAR(seat.body("new").state().position.y, 50 - 9.81 * 0.5 * 0.5 / 2, 1e-3);
    EXPECT_EQ(seat.client.draw_tick(), paused + 30);
    EXPECT_EQ(late.world(), seat.world());
    EXPECT_EQ(seat.client.counters().mismatches, 0);

    EXPECT_TRUE(control_main(admin, WorldAction::Resume).ok());
    rig.run(1s);
    EXPECT_FALSE(admin.client.replica().world().paused);
    EXPECT_NEAR(admin.client.server_tick(), static_cast<double>(paused) + 30 + 63, 3);
}

TEST(Admin, APausedWorldThatAClientMadeIsDeletedOnceItIsEmpty) {
    Rig rig({}, {.limits = {.empty_world_seconds = 2}});
    Seat& admin = join_as_admin(rig);
    ASSERT_EQ(error_of(admin, admin.client.create_world("side")), "");
    admin.client.join({"side"});
    ASSERT_TRUE(admin.run(Spawn{ball("toy", {})}).ok());
    ASSERT_EQ(error_of(admin, admin.client.control_world({.name = "side", .action = WorldAction::Pause})), "");
    admin.client.leave();
    rig.run(3s);
    EXPECT_THAT(rig.logged, HasSubstr(R"(world "side" was empty, and is deleted)"));
}

TEST(Admin, AResetBringsBackTheSceneWithNewIdsAndRunsItsCommandsAgain) {
    server::Scene scene = scene_with_floor({ball("prop", {0, 0.5, 0}), ball("bob", {5, 5, 0})});
    scene.joints.push_back({.name = "pin", .a = "bob", .type = BallJoint{{5, 6, 0}}});
    scene.commands.push_back({.tick = 60, .command = Despawn{"prop"}});
    Rig rig(scene);
    Seat& admin = join_as_admin(rig);
    Seat& seat = rig.join(Transport::Udp);
    const BodyId old = seat.body("bob").info.id;
    ASSERT_TRUE(seat.run(Spawn{ball("litter", {9, 1, 0})}).ok());
    rig.run(1s);
    ASSERT_FALSE(seat.sees("prop"));

    EXPECT_TRUE(control_main(admin, WorldAction::Reset).ok());
    rig.run(200ms);
    EXPECT_NEAR(seat.body("prop").state().position.y, 0.5, 0.01);
    EXPECT_NE(seat.body("bob").info.id, old);
    EXPECT_EQ(seat.client.replica().size(), 3);
    EXPECT_EQ(seat.client.replica().joints().size(), 1);
    EXPECT_FALSE(seat.run(Impulse{old}).ok());
    rig.run(1s);
    EXPECT_FALSE(seat.sees("prop"));
    EXPECT_EQ(seat.client.counters().mismatches, 0);
}

TEST(Admin, DeletingAWorldInMidTickAnswersEveryCommandAndFreesTheName) {
    Rig rig(bouncing_balls(3));
    rig.tick_work = 15ms;
    Seat& admin = join_as_admin(rig);
    Seat& seat = rig.join(Transport::Udp);
    bool told = false;
    seat.client.on.status = [&](const WorldStatus& status) { told = status.deleted; };
    const RequestId push = admin.client.send(Impulse{"ball0"});
    admin.client.control_world({.action = WorldAction::Delete});
    EXPECT_EQ(error_of(admin, admin.client.create_world("main")), "");
    EXPECT_EQ(error_of(admin, push), "the world was deleted");
    EXPECT_THAT(seat.run(Impulse{"ball0"}).error, HasSubstr("not in a world"));
    EXPECT_TRUE(told);
    EXPECT_EQ(seat.client.replica().size(), 0);
    EXPECT_EQ(admin.client.unanswered(), 0);
}

}  // namespace
}  // namespace tumble::test
