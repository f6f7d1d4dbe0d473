#include "tests/sim/fixture.hpp"

namespace tumble::server {
namespace {

class SimulationCopyTest : public SimulationTest {
protected:
    SimulationCopyTest() {
        open({.bodies = {{.name = "floor", .shape = Plane{}}, ball("ball", {2, 0.5, 0})}}, {.history_seconds = 0.5});
        hero = spawn({.name = "hero", .shape = Capsule{{0, 0.3, 0}, {0, 1.5, 0}, 0.3}, .character = Character{}});
    }

    /// Steps with Ann's input, or with none.
    void play(Simulation& played, int ticks, std::optional<Vec3> move) {
        for (int i = 0; i < ticks; ++i) {
            std::vector<TickInput> inputs;
            if (move) inputs.push_back({{.player = ann, .input = {.move = *move}}});
            played.apply_input(inputs, {});
            played.step(workers);
        }
    }

    BodyId hero = BodyId::None;
};

TEST_F(SimulationCopyTest, ACopyGoesOnBitForBitAndOutlivesItsOriginal) {
    play(*sim, 20, Vec3{3, 0, 0});
    Simulation copy = *sim;
    const auto go_on = [&](Simulation& played) {
        const BodyId spawned = played.apply(Spawn{ball("new", {4, 3, 0})}, bob).body;
        const CommandResult shot = played.query(RayCast{.from = {0.5, 5, 0}, .to = {0.5, -1, 0}, .moment = 10});
        EXPECT_EQ(shot.hit.value().body, hero);
        play(played, 60, Vec3{3, 0, 0});
        return std::pair(spawned, played.hash());
    };
    const auto original = go_on(*sim);
    sim.reset();
    EXPECT_EQ(go_on(copy), original);
    EXPECT_GT(copy.state(copy.find("ball")->id).position.x, 3);
}

TEST_F(SimulationCopyTest, ACopySharesNothingThatChanges) {
    Simulation copy = *sim;
    EXPECT_TRUE(copy.apply(Despawn{"ball"}, PlayerId::Server).ok());
    copy.remove_player(ann);
    play(*sim, 60, Vec3{0, 0, 2});
    EXPECT_NEAR(sim->state(hero).position.z, 2, 0.01);
    EXPECT_EQ(sim->body_count(), 3U);
    EXPECT_EQ(copy.body_count(), 1U);
    EXPECT_EQ(copy.tick(), 0U);
}

TEST_F(SimulationCopyTest, AssigningRollsBackTheHandlingOfInputToo) {
    play(*sim, 30, Vec3{0, 0, 2});
    const Simulation walking = *sim;
    play(*sim, 30, {});
    *sim = walking;
    play(*sim, 30, {});
    EXPECT_NEAR(sim->state(hero).position.z, 1, 0.01) << "the character stops when its input ends";
}

}  // namespace
}  // namespace tumble::server
