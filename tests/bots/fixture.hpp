#pragma once

#include "client-sample/bots/distances.hpp"
#include "client-sample/bots/scripted_player.hpp"
#include "server/assets/scene_file.hpp"
#include "server/storage/recording_playback.hpp"
#include "tests/storage/server_instance.hpp"

namespace tumble::test {

using testing::ElementsAre;
using testing::Not;

inline constexpr LinkConditions bad_link{.round_trip = 150ms, .jitter = 10ms, .loss = 0.05};

/// A real client that plays by a bot's script, as one of tumble-bots does.
struct ScriptedSeat {
    ScriptedSeat(Rig& rig, const server::Script& script, std::uint64_t seed, const LinkConditions& link = bad_link)
        : seat(rig.connect({.name = "client " + std::to_string(seed), .events_when_drawn = false}, link)),
          player(seat.client, predictor, script, seed, [this](std::string_view line) { printed.emplace_back(line); }) {
        seat.client.join({.packed = true, .predict = true});
    }

    /// Stops playing at the script's first error.
    void play_frame() {
        if (const Result<void> played = error.empty() ? player.play() : Result<void>{}; !played)
            error = played.error().message;
        predictor.update();
        if (const std::optional<double> moved = predictor.correction(predictor.body())) corrections.add(*moved);
    }

    Seat& seat;
    predict::Predictor predictor{seat.client};
    bots::ScriptedPlayer player;
    std::vector<std::string> printed;
    std::string error;
    bots::Distances corrections;
};

inline std::string value_seen(const Seat& seat, std::string_view key) {
    const auto found = seat.client.replica().values().find(key);
    return found == seat.client.replica().values().end() ? "" : found->second;
}

/// A server with a data folder, and its scripted clients.
class WithBots : public Stored {
protected:
    /// Starts it, or stops it and starts it again.
    void serve(const server::Scene& scene) {
        if (instance) instance->stop();
        clients.clear();
        instance.reset();
        instance = start(scene);
    }

    /// A floor, with these rules.
    server::Scene scene_with(std::string_view rules) const {
        scenes.write("game.lua", rules);
        const std::string text = R"({"rules": "game.lua", "bodies": [{"name": "floor", "shape": {"type": "plane"}}]})";
        return server::load_scene(scenes.write("game.json", text)).value();
    }

    Rig& rig() { return instance->rig; }

    /// Plays at 60 frames a second. Returns whether the condition came true within the limit.
    bool play_until(const std::function<bool()>& condition, Duration limit = 20s) {
        for (const Time end = rig().now() + limit; rig().now() < end && !condition(); rig().run(16'667us)) {
            for (ScriptedSeat& client : clients) client.play_frame();
        }
        return condition();
    }

    /// Replays a world's recordings, once the server has stopped. Returns how many hashes agreed.
    std::uint64_t replay(const std::string& world) const {
        physics::Workers workers;
        std::uint64_t compared = 0;
        for (const fs::path& file : files(fs::path("recordings") / world)) {
            const auto playback = server::RecordingPlayback::open(file).value();
            const auto sim = playback->seek(playback->first_tick(), workers).value();
            for (; sim->tick() < playback->last_tick(); sim->step(workers)) playback->prepare_step(*sim);
            playback->verify(*sim);
            if (const auto& difference = playback->difference())
                ADD_FAILURE() << world << " differs at tick " << difference->tick << ": " << difference->what;
            compared += playback->hashes_compared();
        }
        return compared;
    }

    TemporaryFolder scenes;
    std::unique_ptr<ServerInstance> instance;
    std::deque<ScriptedSeat> clients;
};

}  // namespace tumble::test
