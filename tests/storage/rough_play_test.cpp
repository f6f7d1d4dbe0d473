#include "server/storage/recording_playback.hpp"
#include "tests/storage/server_instance.hpp"

namespace tumble::test {
namespace {

class RoughPlay : public Stored {
protected:
    static server::Scene sandbox() {
        server::Scene scene = bouncing_balls(4);
        scene.world.keep_bodies = true;
        return scene;
    }
};

TEST_F(RoughPlay, ARecordingWithACutOffAndAFreezeReplaysExactly) {
    auto instance = start(sandbox());
    spawn_tangle(join_from(instance->rig, 1), 32);
    instance->run(3s);
    ASSERT_GT(instance->rig.host.counters().frozen_bodies, 0);
    instance->stop();
    instance.reset();

    std::size_t cut_offs = 0;
    const fs::path file = files("recordings/main").at(0);
    edit_file(file, server::FileKind::Recording, {}, [&](server::TickRecord& record) {
        cut_offs +=
            std::ranges::count(record.requests, server::RecordedRequest::Kind::CutOff, &server::RecordedRequest::kind);
    });
    EXPECT_GT(cut_offs, 0);

    physics::Workers workers;
    const auto playback = server::RecordingPlayback::open(file).value();
    const auto sim = playback->seek(0, workers).value();
    while (sim->tick() < playback->last_tick()) playback->prepare_step(*sim), sim->step(workers);
    EXPECT_FALSE(playback->difference());
    EXPECT_EQ(sim->hash(), open()->restored.worlds.at(0).sim->hash());
    EXPECT_EQ(playback->seek(sim->tick(), workers).value()->hash(), sim->hash());
}

TEST_F(RoughPlay, BodiesThatWereLeftBehindAreStillPaidForAfterARestartAndStayFrozen) {
    settings.limits.step_share = 0;
    auto instance = start(sandbox());
    Seat& rough = join_from(instance->rig, 1);
    spawn_tangle(rough, 12);
    rough.client.leave();
    instance->run(20ms);
    instance->stop();
    instance.reset();

    settings.limits = {.step_milliseconds = 5};
    instance = start();
    instance->run(200ms);
    EXPECT_GT(instance->rig.host.counters().frozen_bodies, 0);
    instance->stop();
    instance.reset();

    instance = start();
    instance->run(200ms);
    EXPECT_EQ(instance->rig.host.counters().frozen_bodies, 0);
}

TEST_F(RoughPlay, APlayersWorldsStillCountAfterARestart) {
    settings.limits = {.worlds_per_player = 1, .worlds_per_address = 1};
    const auto create_as = [&](std::uint8_t host, const std::string& identity) {
        const auto instance = start();
        Seat& seat = join_from(instance->rig, host, identity);
        std::string error =
            error_of(seat, seat.client.create_world("at" + std::to_string(host), {.keep_bodies = true}));
        instance->stop();
        return error;
    };
    EXPECT_EQ(create_as(1, "ann"), "");
    EXPECT_THAT(create_as(2, "ann"), HasSubstr("a player may have made at most 1"));
}

}  // namespace
}  // namespace tumble::test
