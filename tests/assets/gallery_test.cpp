#include "server/assets/scene_file.hpp"
#include "tests/sim/fixture.hpp"

namespace tumble::server {
namespace {

/// Runs an example, and checks all along that nothing is refused, lost or NaN.
class Gallery : public testing::Test {
protected:
    void open(const std::string& name) { sim = load_simulation(SCENE_FOLDER "/" + name + ".json").value(); }

    void run_to(Tick tick) {
        events.clear();
        while (sim->tick() < tick) {
            const StepReport report = sim->step(workers_);
            ASSERT_TRUE(report.refused.empty());
            events.insert(events.end(), report.events.begin(), report.events.end());
            for (const BodyId body : report.changed)
                ASSERT_LT(distance(sim->state(body).position, {}), 40) << sim->info(body).name;
        }
    }

    [[nodiscard]] BodyState state(std::string_view name) const {
        const auto bodies = sim->bodies();
        const auto found = std::ranges::find(bodies, name, [&](BodyId body) { return sim->info(body).name; });
        return sim->state(bodies.at(found - bodies.begin()));
    }

    [[nodiscard]] auto count(EventKind kind) const { return std::ranges::count(events, kind, &Event::kind); }

    std::unique_ptr<Simulation> sim;
    std::vector<Event> events;  ///< Of the last run.

private:
    physics::Workers workers_;
};

TEST_F(Gallery, ThePyramidSleepsUntilItIsKnockedDown) {
    open("pyramid");
    run_to(120);
    EXPECT_TRUE(state("top").asleep);
    EXPECT_NEAR(state("top").position.y, 3.5, 0.02);
    run_to(600);
    EXPECT_LT(state("top").position.y, 3);
}

TEST_F(Gallery, PinballIsStillPlayingAfterAMinute) {
    open("pinball");
    run_to(3600);
    run_to(5400);
    EXPECT_GT(count(EventKind::TriggerEnter), 0);
    EXPECT_GT(count(EventKind::ContactBegin), 30);
}

TEST_F(Gallery, ThePlanetsKeepToTheirCircles) {
    open("orbit");
    run_to(3600);
    EXPECT_TRUE(events.empty());
    EXPECT_LT(distance(state("inner").position, {5 * std::cos(120), 0, 5 * std::sin(120)}), 0.01);
    EXPECT_NEAR(distance(state("outer").position, {}), 20, 0.01);
}

TEST_F(Gallery, TheFlatTowerStandsUntilItIsWrecked) {
    open("tower_2d");
    run_to(120);
    EXPECT_NEAR(state("roof").position.y, 7.2, 0.03);
    run_to(600);
    EXPECT_LT(state("roof").position.y, 4);
    EXPECT_EQ(state("roof").position.z, 0);
}

TEST_F(Gallery, TheBridgeBearsTheWalkerButNotTheBoulder) {
    open("bridge");
    run_to(320);
    EXPECT_GT(state("walker").position.x, 5);
    EXPECT_TRUE(state("walker").grounded);
    EXPECT_EQ(count(EventKind::JointBreak), 0);
    run_to(600);
    EXPECT_EQ(count(EventKind::JointBreak), 1);
    EXPECT_NEAR(state("boulder").position.y, 0.8, 0.3);
}

TEST_F(Gallery, TheHarboursCratesFloatAndItsCarStopsOnTheQuay) {
    open("harbour");
    run_to(1200);
    // The surface is at -1, and a crate 0.6 m tall sinks by its share of the water's density.
    EXPECT_NEAR(state("crate 1").position.y, -1 + 0.3 - 0.6 * 0.3, 0.02);
    EXPECT_NEAR(state("lift").position.y, 2.5, 1e-9);
    EXPECT_TRUE(state("car").asleep);
    EXPECT_GT(state("car").position.y, 0.5);
}

TEST_F(Gallery, EverySolidEndsInTheValley) {
    open("terrain");
    run_to(900);
    for (const char* name : {"ball", "crate", "ice", "log", "barrel", "rock", "dumbbell"}) {
        EXPECT_LT(distance(state(name).position, {}), 9) << name;
        EXPECT_GT(state(name).position.y, 0) << name;
    }
}

}  // namespace
}  // namespace tumble::server
