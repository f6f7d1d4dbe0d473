#pragma once

#include "server/storage/recording_playback.hpp"
#include "tests/storage/server_instance.hpp"

namespace tumble::test {

/// A recording of a few seconds of a world that its scene, its rules, a player and an admin have all changed.
class Recorded : public Stored {
protected:
    Recorded() {
        server::Scene scene = busy_scene();
        scene.script = {"kick.lua", R"(
            function rules.tick(tick)
                if tick % 50 == 0 then world.impulse{body = "bob", impulse = {0, 100, 0}} end
            end)"};
        const auto instance = start(scene);
        Seat &player = instance->enter({.identity = "secret words"}), &admin = join_as_admin(instance->rig);
        const BodyDef walker{.name = "walker",
                             .shape = Capsule{{0, -0.5, 0}, {0, 0.5, 0}, 0.3},
                             .position = {-9, 1, -9},
                             .character = Character{}};
        EXPECT_TRUE(player.run(Spawn{walker}).ok());
        player.client.set_input({.move = {-1, 0, 0}});
        instance->run(2s);
        EXPECT_LT(player.body("walker").state().position.x, -10);
        player.client.close();
        instance->run(1s);
        EXPECT_TRUE(admin.await(admin.client.control_world({.action = WorldAction::Reset})).ok());
        instance->run(2s);
        instance->stop();
        last = instance->main().tick;
        file = files("recordings/main").at(0);
    }

    [[nodiscard]] std::unique_ptr<server::RecordingPlayback> play() const {
        return server::RecordingPlayback::open(file).value();
    }

    /// Plays the whole recording, and returns the hash of each tick's state.
    std::vector<std::uint64_t> hashes(server::RecordingPlayback& playback) {
        std::unique_ptr<server::Simulation> sim = playback.seek(0, workers).value();
        std::vector<std::uint64_t> seen{sim->hash()};
        while (sim->tick() < playback.last_tick()) {
            playback.prepare_step(*sim);
            sim->step(workers);
            seen.push_back(sim->hash());
        }
        playback.verify(*sim);
        return seen;
    }

    /// Edits the recording as if another engine version, whose kicks are twice as hard, had made it.
    void fake_other_engine() const {
        edit_file(
            file, server::FileKind::Recording, [](server::StoredWorld& world) { world.engine += 6; },
            [](server::TickRecord& record) { soften_kicks(record); });
    }

    static void soften_kicks(server::TickRecord& record) {
        for (server::RecordedRequest& request : record.requests) {
            if (auto* kick = std::get_if<Impulse>(&request.command)) kick->impulse.y /= 2;
        }
    }

    physics::Workers workers;
    Tick last = 0;
    fs::path file;
};

}  // namespace tumble::test
