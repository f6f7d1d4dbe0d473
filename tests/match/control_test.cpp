#include "sdk/core/predict/predictor.hpp"
#include "server/storage/recording_playback.hpp"
#include "tests/host/game_bodies.hpp"
#include "tests/match/fixture.hpp"

namespace tumble::test {
namespace {

/// A control script in a scene's folder, whose speed is in a module.
class ControlFiles : public Match {
protected:
    ControlFiles() {
        scenes.write("main.json", R"({"control": "move.lua", "bodies": [{"shape": {"type": "plane"}}]})");
        scenes.write("move.lua", R"(local speed = require("speed")
            function control(body, input, memory)
              memory.steps = (memory.steps or 0) + input.held
              world.move{body = body.id, velocity = input.move * speed}
            end)");
        scenes.write("speed.lua", "return 2");
    }

    /// Returns the predicted speed after a second of walking.
    double walk(Seat& seat, predict::Predictor& predictor) {
        for (int frame = 0; frame < 20; ++frame) {
            seat.client.set_input({.move = {1, 0, 0}, .held = 1});
            run(50ms);
            predictor.update();
        }
        EXPECT_EQ(predictor.correction(predictor.body()).value(), 0);
        return predictor.state(seat.body("hero")).velocity.x;
    }
};

TEST_F(ControlFiles, AReloadReachesClientsAndKeepsMemories) {
    serve();
    Seat& seat = join(connect(1, {Role::Admin}), {.predict = true});
    seat.run(Spawn{walker("hero")});
    predict::Predictor predictor(seat.client);
    const auto reload = [&] { return seat.await(seat.client.control_world({.action = WorldAction::Reload})).error; };
    EXPECT_NEAR(walk(seat, predictor), 2, 1e-4);
    scenes.write("speed.lua", "return 3");
    EXPECT_EQ(reload(), "");
    EXPECT_NEAR(walk(seat, predictor), 3, 1e-4);
    scenes.write("speed.lua", "return )");
    EXPECT_THAT(reload(), HasSubstr("control: speed.lua:1:"));
    EXPECT_NEAR(walk(seat, predictor), 3, 1e-4);
    EXPECT_GT(seat.client.memory().at("steps").value, 160);
}

TEST_F(ControlFiles, MemoryOutlastsARestartAndIsReplayed) {
    serve();
    Seat& seat = join(connect(1, {}));
    const BodyId hero = seat.run(Spawn{walker("hero")}).body;
    seat.client.set_input({.move = {1, 0, 0}, .held = 1});
    run(1s);
    seat.client.set_input({});
    run(500ms);
    const Memory before = seat.client.memory();
    EXPECT_NEAR(before.at("steps").value, 60, 3);

    serve();
    Seat& again = join(connect(1, {}));
    again.client.set_input({});
    run(500ms);
    EXPECT_EQ(again.client.memory(), before);

    const auto playback =
        server::RecordingPlayback::open(server::list_folder(settings.storage.folder / "recordings/main")->at(0))
            .value();
    physics::Workers workers;
    const std::unique_ptr<server::Simulation> sim = playback->seek(0, workers).value();
    while (sim->tick() < playback->last_tick()) playback->prepare_step(*sim), sim->step(workers);
    EXPECT_EQ(sim->memory(hero), before);
    EXPECT_NEAR(sim->state(hero).position.x, 2 * before.at("steps").value / 60, 1e-4);
}

TEST_F(ControlFiles, AComputedRequireIsRefusedSinceClientsWouldGetEveryFile) {
    scenes.write("move.lua", "local name = 'speed' local speed = require(name)");
    EXPECT_THAT(server::load_scene(scenes.path() / "main.json").error().message,
                HasSubstr("control: move.lua: must name each file that it requires in full"));
}

}  // namespace
}  // namespace tumble::test
