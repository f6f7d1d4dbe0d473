#include "tests/host/authority.hpp"

namespace tumble::test {
namespace {

using testing::HasSubstr;

/// The rig's steps take `query_work` of processor time, which is divided by the work that the engine has counted.
class StepBudget : public testing::Test {
protected:
    explicit StepBudget(const server::HostSettings& settings = {}, bool keep_bodies = false)
        : rig(with_ball(keep_bodies), settings) {
        rough.client.on.message = [this](const Custom& message) { told.push_back(message); };
        EXPECT_TRUE(calm.run(Spawn{bouncy("calm", {50, 3, 0})}).ok());
    }

    static BodyDef bouncy(std::string name, Vec3 position) {
        BodyDef def = ball(std::move(name), position);
        def.restitution = 1;
        return def;
    }

    static server::Scene with_ball(bool keep_bodies) {
        server::Scene scene = scene_with_floor({bouncy("servers", {-50, 3, 0})});
        scene.world.keep_bodies = keep_bodies;
        scene.world.sleep = false;
        return scene;
    }

    /// 1,000 balls that touch, and so cost some milliseconds of counted work in each step.
    void spawn_pile(Seat& seat) {
        for (int i = 0; i < 1000; ++i) {
            const int row = i / 10 % 10, layer = i / 100;
            seat.client.send(
                Spawn{{.shape = Box{{0.5, 0.5, 0.5}}, .position = {i % 10 * 1.0, layer + 0.5, row * 1.0}}});
        }
        rig.run(100ms);
    }

    [[nodiscard]] std::uint64_t frozen() const { return rig.host.counters().frozen_bodies; }

    Rig rig;
    Seat &rough = join_from(rig, 1, "rough"), &calm = join_from(rig, 2, "calm");
    std::vector<Custom> told;
};

TEST_F(StepBudget, OneVeryCostlyStepFreezesTheCulpritsAndTellsTheirOwner) {
    ASSERT_TRUE(rough.run(Spawn{bouncy("harmless", {20, 3, 0})}).ok());
    spawn_tangle(rough, 32);
    rig.run(200ms);
    ASSERT_EQ(told.size(), 1);
    EXPECT_EQ(told[0].topic, "tumble.frozen");
    EXPECT_THAT(told[0].data, HasSubstr("froze " + std::to_string(frozen()) + " bodies"));
    EXPECT_GE(frozen(), 28);
    EXPECT_THAT(rig.logged, HasSubstr("over the budget of step time"));
    EXPECT_FALSE(rough.body("harmless").state().asleep || calm.body("calm").state().asleep);

    EXPECT_THAT(rough.run(Spawn{ball("more", {9, 9, 9})}).error, HasSubstr("over the budget of step time"));
    EXPECT_THAT(rough.run(Set{.body = "harmless", .enabled = true}).error, HasSubstr("none can be added for"));
    EXPECT_TRUE(rough.run(Impulse{"harmless", {0, 1, 0}}).ok());
    EXPECT_TRUE(calm.run(Spawn{ball("other", {60, 9, 9})}).ok());
    rig.run(20s);
    EXPECT_EQ(rough.run(Spawn{ball("more", {9, 9, 9})}).error, "");
}

TEST_F(StepBudget, ConnectingAgainDoesNotEndTheBarEvenUnderAnotherIdentity) {
    spawn_tangle(rough, 32);
    rig.run(200ms);
    rough.client.close();
    const Spawn spawn{ball("more", {9, 9, 9})};
    EXPECT_THAT(join_from(rig, 3, "rough").run(spawn).error, HasSubstr("the player's bodies"));
    EXPECT_THAT(join_from(rig, 1, "masked").run(spawn).error, HasSubstr("this address's bodies"));
    EXPECT_TRUE(join_from(rig, 3, "newcomer").run(spawn).ok());
}

TEST_F(StepBudget, APlayerWithinItsShareIsLeftAlone) {
    spawn_pile(rough);
    rig.query_work = 8ms;
    rig.run(12s);
    EXPECT_EQ(frozen(), 0);
}

TEST_F(StepBudget, APlayerWhoMakesTicksLateIsStoppedWithinItsBurst) {
    spawn_pile(rough);
    rig.query_work = 100ms;
    const std::uint64_t start = rig.ticks();
    ASSERT_TRUE(rig.run_until([&] { return frozen() > 0; }));
    // Each step costs its 100 ms, and eight times the 83 ms by which it is late, of a burst of 5 s.
    EXPECT_NEAR(rig.ticks() - start, 5 / (0.1 + 8 * (0.1 - 1 / 60.0)) + 1, 1.5);
    rig.query_work = {};
    rig.run(200ms);
    EXPECT_FALSE(calm.body("calm").state().asleep);
}

TEST_F(StepBudget, NobodyIsBlamedForAWorldThatItsOwnBodiesMakeSlow) {
    ASSERT_TRUE(rough.run(Spawn{bouncy("harmless", {20, 3, 0})}).ok());
    spawn_pile(join_as_admin(rig));
    rig.query_work = 100ms;
    rig.run(5s);
    EXPECT_EQ(frozen(), 0);
}

class LeftBehind : public StepBudget {
protected:
    LeftBehind() : StepBudget({}, true) {}
};

TEST_F(LeftBehind, BodiesAreStillFrozenOnceTheirOwnerHasLeft) {
    spawn_tangle(rough, 32);
    rough.client.leave();
    rig.run(200ms);
    EXPECT_GE(frozen(), 28);
    EXPECT_THAT(rig.logged, HasSubstr("that players left behind"));
    EXPECT_FALSE(calm.body("servers").state().asleep);
}

class NoStepBudget : public StepBudget {
protected:
    NoStepBudget() : StepBudget({.limits = {.step_share = 0}}) {}
};

TEST_F(NoStepBudget, NothingIsFrozen) {
    spawn_pile(rough);
    rig.query_work = 100ms;
    rig.run(1s);
    EXPECT_EQ(frozen(), 0);
}

}  // namespace
}  // namespace tumble::test
