#include "tests/sim/fixture.hpp"

namespace tumble::server {
namespace {

using testing::HasSubstr;

class Prefabs : public SimulationTest {
protected:
    /// A door of 2 kg, 1 m along X from a static post, on a hinge about Y.
    static Prefab door() {
        BodyDef post = ball("post");
        post.motion = Motion::Static;
        post.mass.reset();
        return {"door", {post, ball("leaf", {1, 0, 0})}, {{"hinge", "leaf", "post", HingeJoint{{}, {0, 1, 0}}}}};
    }

    static Scene with_door() {
        Scene scene = plain_scene();
        scene.prefabs = {door()};
        return scene;
    }

    Prefabs() { open(with_door(), {.max_bodies = 7, .resettable = true}); }

    static std::string refusal(Scene scene) { return Simulation::create(std::move(scene)).error().message; }

    /// A quarter turn about Z, which takes X to Y, and Y to -X.
    const Quat quarter_turn{0, 0, std::sqrt(0.5), std::sqrt(0.5)};
};

TEST_F(Prefabs, ItsBodiesAndJointsArePlacedAndNamed) {
    const CommandResult made = sim->apply(SpawnPrefab{"door", "front", {5, 0, 0}, quarter_turn, {0, 0, 1}}, ann);
    ASSERT_EQ(made.error, "");
    EXPECT_THAT(made.bodies, testing::ElementsAre(sim->find("front")->id, sim->find("front/leaf")->id));
    EXPECT_EQ(made.body, made.bodies[0]);
    EXPECT_EQ(sim->find_joint("front/hinge")->owner, ann);
    EXPECT_LT(distance(sim->state(made.bodies[1]).position, {5, 1, 0}), 1e-6);

    // The hinge now lies along X, so the leaf swings in the plane x = 5.
    for (int tick = 0; tick < 60; ++tick) step();
    const Vec3 leaf = sim->state(made.bodies[1]).position;
    EXPECT_NEAR(leaf.x, 5, 1e-3);
    EXPECT_NEAR(std::hypot(leaf.y, leaf.z), 1, 2e-3);
    // It keeps its angular momentum of 2 about the hinge, where its inertia is 2 + 0.2.
    EXPECT_NEAR(std::atan2(leaf.z, leaf.y), 2 / 2.2, 0.03);
}

TEST_F(Prefabs, ARefusedOneLeavesNothing) {
    spawn(ball("front/leaf", {9, 0, 0}));
    EXPECT_THAT(run(SpawnPrefab{"door", "front"}), HasSubstr("already a body named \"front/leaf\""));
    EXPECT_THAT(run(SpawnPrefab{"dor"}), HasSubstr("the nearest is \"door\""));
    EXPECT_THAT(run(SpawnPrefab{.prefab = "door", .rotation = {0, 0, 0, 0}}), HasSubstr("rotation"));
    EXPECT_THAT(run(SpawnPrefab{.prefab = "door", .velocity = {1e30, 0, 0}}), HasSubstr("velocity"));
    EXPECT_EQ(sim->body_count(), 3U);
    EXPECT_EQ(run(SpawnPrefab{"door"}), "");
    EXPECT_EQ(run(SpawnPrefab{.prefab = "door", .position = {0, 5, 0}}), "");
    EXPECT_THAT(run(SpawnPrefab{"door"}), HasSubstr("limit of 7"));
}

TEST_F(Prefabs, ItsRecordingNeedsNoPrefab) {
    const auto replay = Simulation::create(plain_scene()).value();
    sim->record_requests();
    EXPECT_NE(run(SpawnPrefab{.prefab = "door", .velocity = {1e30, 0, 0}}), "");
    EXPECT_EQ(run(SpawnPrefab{.prefab = "door", .velocity = {0, 0, 1}}), "");
    for (const RecordedRequest& request : sim->take_recorded()) ASSERT_TRUE(replay->redo(request));
    step();
    replay->step(workers);
    EXPECT_EQ(replay->bodies(), sim->bodies());
    EXPECT_EQ(replay->hash(), sim->hash());
}

TEST_F(Prefabs, ASceneHasInstancesThatItsJointsCanNameAndAResetMakesAgain) {
    Scene scene = with_door();
    scene.instances = {{"door", "back", {0, 3, 0}}};
    scene.joints = {{"latch", "back/leaf", {}, FixedJoint{{1, 3, 0}}}};
    open(scene, {.resettable = true});
    EXPECT_EQ(run(Despawn{"back/leaf"}, PlayerId::Server), "");
    sim->reset();
    EXPECT_EQ(sim->find_joint("latch")->a, sim->find("back/leaf")->id);
    EXPECT_EQ(sim->joints().size(), 2U);
}

TEST_F(Prefabs, ABadOneIsRefusedWithItsScene) {
    Scene scene = with_door();
    scene.prefabs[0].bodies[1].friction = -1;
    EXPECT_THAT(refusal(scene), testing::StartsWith("prefabs[0]: bodies[1].friction"));
    scene.prefabs = {door(), door()};
    EXPECT_THAT(refusal(scene), HasSubstr("prefabs[1].name: there is already"));
    scene.prefabs = {{"nothing"}};
    EXPECT_THAT(refusal(scene), HasSubstr("must have 1 to 1024 bodies"));
}

TEST_F(Prefabs, ThePolicyLetsPlayersSpawnAllButTheServersOwn) {
    const auto check = [&](Rank rank, const Policy& policy) {
        return check_command(SpawnPrefab{"door"}, ann, rank, policy, *sim).value_or(Fault{}).message();
    };
    EXPECT_EQ(check(Rank::Player, {}), "");
    EXPECT_THAT(check(Rank::Spectator, {}), HasSubstr("only players may spawn"));
    EXPECT_THAT(check(Rank::Player, {.bodies_per_player = 1}), HasSubstr("at most 1 bodies"));
    Scene scene = with_door();
    scene.prefabs[0].server_only = true;
    open(scene);
    EXPECT_EQ(check(Rank::Creator, {}), "only admins may spawn \"door\"");
}

}  // namespace
}  // namespace tumble::server
