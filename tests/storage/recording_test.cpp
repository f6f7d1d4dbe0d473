#include "tests/storage/recorded.hpp"

namespace tumble::test {
namespace {

using server::RecordingPlayback;
using Cause = server::ReadStop::Cause;

TEST_F(Recorded, ItReplaysToTheStateThatWasCheckpointed) {
    const auto playback = play();
    EXPECT_EQ(hashes(*playback).back(), open()->restored.worlds.at(0).sim->hash());
    EXPECT_FALSE(playback->difference());
    EXPECT_EQ(std::tuple(playback->last_tick(), playback->hashes_compared()), std::tuple(last, last));
    EXPECT_EQ(playback->ending().cause, Cause::End);
    EXPECT_EQ(read_file(file, 1 << 30)->find("secret words"), std::string::npos);
}

TEST_F(Recorded, ASeekGivesTheStateThatPlayingDoes) {
    const auto playback = play();
    const std::vector<std::uint64_t> played = hashes(*playback);
    for (Tick tick = last; tick > 17; tick -= 17)
        EXPECT_EQ(playback->seek(tick, workers).value()->hash(), played[tick]);
    EXPECT_FALSE(playback->difference());
}

TEST_F(Recorded, CutAnywhereItPlaysToItsLastWholeTick) {
    const server::Buffer whole = bytes_in(file);
    std::vector<std::pair<std::uint64_t, Tick>> ends;
    server::BlockReader reader(file, server::FileKind::Recording);
    for (auto block = reader.next(); block; block = reader.next()) ends.emplace_back(reader.offset(), block->tick);

    for (std::size_t i = 1; i < ends.size(); i += 41) {
        const auto [offset, tick] = ends[i - 1];
        server::Buffer cut(whole.begin(), whole.begin() + static_cast<std::ptrdiff_t>(offset + 1 + i % 40));
        // A loss of power leaves zeros.
        if (i % 2 == 0) cut.resize(offset), cut.resize(offset + 500);
        put_bytes(file, cut);
        const auto playback = play();
        EXPECT_EQ(hashes(*playback).size(), tick + 1);
        EXPECT_EQ(playback->ending().cause, Cause::CutShort);
        EXPECT_FALSE(playback->difference());
    }
}

TEST_F(Recorded, TicksThatJumpAreDamageAndNotAnEndlessReplay) {
    edit_file(file, server::FileKind::Recording, {}, [](server::TickRecord& record) {
        if (record.tick == 100) record.tick = Tick{1} << 60;
    });
    EXPECT_EQ(std::tuple(play()->last_tick(), play()->ending().cause), std::tuple(99, Cause::Damaged));
}

class Served : public Recorded {
protected:
    std::unique_ptr<Rig> serve() {
        return std::make_unique<Rig>(server::HostSettings{}, [&](server::Host& host) {
            const std::shared_ptr<RecordingPlayback> playback = play();
            EXPECT_TRUE(host.play("main", playback->seek(0, workers).value(), playback));
        });
    }

    /// Connects a client that joins again after each seek, as the viewer does.
    Seat& watch(Rig& rig) {
        Seat& seat = rig.join(Transport::Udp);
        seat.client.on.status = [&](const WorldStatus& status) {
            if (status.replaced) seat.client.join(), ++replacements;
        };
        return seat;
    }

    void expect_at(Rig& rig, const Seat& seat, Tick tick) {
        rig.run(1s);
        const WorldInfo world = rig.host.worlds().list().at(0);
        EXPECT_EQ(std::tuple(world.tick, world.paused), std::tuple(tick, true));
        const auto sim = play()->seek(tick, workers).value();
        EXPECT_EQ(seat.world().size(), sim->body_count());
        EXPECT_TRUE(seat.body("bob").state().position == sim->state(sim->find("bob")->id).position);
    }

    int replacements = 0;
};

TEST_F(Served, AnyViewerMaySeekStepAndPlayButNotMeddle) {
    const auto rig = serve();
    Seat& seat = watch(*rig);
    EXPECT_EQ(seat.client.replica().world().recording.value().last, last);
    expect_at(*rig, seat, 0);
    for (const Tick tick : {250, 300, 130}) seat.client.control_world({.action = WorldAction::Seek, .tick = tick});
    expect_at(*rig, seat, 130);
    seat.client.control_world({.action = WorldAction::Step, .ticks = 3});
    expect_at(*rig, seat, 133);

    seat.client.control_world({.action = WorldAction::Resume});
    EXPECT_EQ(seat.run(Impulse{"bob", {0, 1, 0}}).error, "the world is a recording");
    EXPECT_THAT(seat.await(seat.client.control_world({.action = WorldAction::Delete})).error,
                HasSubstr("can only pause"));
    rig->run(5s);
    expect_at(*rig, seat, last);
    EXPECT_EQ(seat.await(seat.client.control_world({.action = WorldAction::Seek, .tick = 1'000'000})).tick, last);
}

TEST_F(Served, OneFromAnotherEngineIsSetRightAtEachKeyframe) {
    fake_other_engine();
    const auto rig = serve();
    Seat& seat = watch(*rig);
    seat.client.control_world({.action = WorldAction::Resume});
    rig->run(7s);
    expect_at(*rig, seat, last);
    EXPECT_EQ(replacements, 2);
}

using Recording = Stored;

TEST_F(Recording, FilesRotateUnderTheCapAndEachPlaysAlone) {
    settings.storage.recording_megabytes = 0.1;
    physics::Workers workers;
    Tick restart = 0;
    for (int round = 0; round < 2; ++round) {
        const auto instance = start(busy_scene());
        restart = instance->main().tick;
        for (int second = 0; second < 20; ++second) {
            instance->run(1s);
            std::uintmax_t total = 0;
            for (const fs::path& file : files("recordings/main")) total += fs::file_size(file);
            EXPECT_LE(total, 100'000U);
        }
    }
    std::map<Tick, Tick> spans;
    for (const fs::path& file : files("recordings/main")) {
        const auto playback = RecordingPlayback::open(file).value();
        EXPECT_TRUE(playback->seek(playback->last_tick(), workers) && !playback->difference());
        spans[playback->first_tick()] = playback->last_tick();
    }
    EXPECT_GT(spans.size(), 3U);
    EXPECT_GE(spans.begin()->first, restart) << "the first run's files go first";
    for (auto span = std::next(spans.begin()); span != spans.end(); ++span)
        EXPECT_EQ(span->first, std::prev(span)->second);
}

TEST_F(Recording, AWorldAtRestAddsOneSmallBlockASecond) {
    const auto instance = start();
    instance->run(5s);
    const std::uintmax_t before = fs::file_size(files("recordings/main").at(0));
    instance->run(20s);
    EXPECT_LE(fs::file_size(files("recordings/main").at(0)) - before, 20 * 40U);
}

TEST_F(Recording, ItCanBeTurnedOff) {
    settings.storage.record = false;
    start()->run(3s);
    EXPECT_THAT(files("recordings"), testing::IsEmpty());
    EXPECT_EQ(files("worlds/main").size(), 3U);
}

}  // namespace
}  // namespace tumble::test
