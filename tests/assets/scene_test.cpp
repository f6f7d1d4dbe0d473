#include <cmath>
#include <random>

#include <gmock/gmock.h>

#include "server/assets/scene_file.hpp"
#include "server/sim/simulation.hpp"

namespace tumble::server {
namespace {

std::string scene_refusal(std::string_view text) {
    const auto sim = parse_scene(text).and_then([](Scene scene) { return Simulation::create(std::move(scene)); });
    return sim ? "accepted" : sim.error().message;
}

TEST(SceneFile, ReadsEveryPart) {
    const Scene expected{{.tick_rate = 30},
                         {{.name = "b", .shape = Sphere{1}}},
                         {{60, {"\"x\""}, Despawn{"b"}}, {0, {"7"}, Impulse{"b", {1, 2, 3}}}}};
    EXPECT_EQ(parse_scene("\xEF\xBB\xBF"
                          R"({"version": 1, "world": {"tick_rate": 30},
        "bodies": [{"name": "b", "shape": {"type": "sphere", "radius": 1}}],
        "commands": [{"tick": 60.0, "id": "x", "type": "despawn", "body": "b"},
                     {"id": 7, "type": "impulse", "body": "b", "impulse": [1, 2, 3]}]})"),
              expected);
    EXPECT_EQ(parse_scene("{}"), Scene{});
}

TEST(SceneFile, RefusalsGiveTheWholePath) {
    using testing::StartsWith;
    const std::string good = R"({"name": "b", "shape": {"type": "sphere", "radius": 1}})";
    EXPECT_THAT(scene_refusal(R"({"bodies": [)" + good + R"(, {"shape": {"type": "sphere", "radius": -1}}]})"),
                StartsWith("bodies[1].shape.radius: must be"));
    EXPECT_EQ(scene_refusal(R"({"bodies": [)" + good + ',' + good + "]}"),
              R"(bodies[1].name: there is already a body named "b")");
    EXPECT_THAT(scene_refusal(R"({"world": {"tick_rate": 0}})"), StartsWith("world.tick_rate: must be"));
    EXPECT_EQ(scene_refusal(R"({"bodys": []})"), R"(unknown key "bodys"; the nearest is "bodies")");
    EXPECT_EQ(scene_refusal(R"({"commands": [{"tik": 1, "type": "despawn", "body": "b"}]})"),
              R"(commands[0]: unknown key "tik"; the nearest is "tick")");
    EXPECT_EQ(scene_refusal("[]"), "a scene: must be an object, not an array of 0");
    EXPECT_EQ(scene_refusal(R"({"weather": 1, "version": 2})"),
              "version: is 2, but this program reads scenes of version 1");
    EXPECT_EQ(load_simulation("none.json").error().message, "none.json: cannot be read: No such file or directory");
}

TEST(SceneFile, TheExamplesRunWithNoRefusal) {
    physics::Workers workers;
    for (const auto& file : std::filesystem::directory_iterator(SCENE_FOLDER)) {
        if (file.path().extension() != ".json") continue;
        const auto sim = load_simulation(file.path());
        ASSERT_TRUE(sim) << sim.error().message;
        for (int tick = 0; tick < 120; ++tick) ASSERT_TRUE((*sim)->step(workers).refused.empty()) << file;
    }
    EXPECT_EQ(load_scene(SCENE_FOLDER "/demo.json"), demo_scene());
}

TEST(SceneFile, NoPushThrowsABodyOutOfTheDemoArena) {
    const auto sim = Simulation::create(demo_scene()).value();
    const std::vector<BodyId> bodies = sim->bodies();
    physics::Workers workers;
    std::mt19937 random(3);
    std::uniform_real_distribution<double> part(-1000, 1000);
    for (int tick = 0; tick < 600; ++tick) {
        const Vec3 impulse{part(random), part(random), part(random)};
        sim->apply(Impulse{bodies[random() % bodies.size()], impulse}, PlayerId{1});
        sim->step(workers);
    }
    for (const BodyId body : bodies) {
        const Vec3 at = sim->state(body).position;
        EXPECT_TRUE(std::abs(at.x) < 20 && std::abs(at.y - 10) <= 10 && std::abs(at.z) < 20) << sim->info(body).name;
    }
}

}  // namespace
}  // namespace tumble::server
