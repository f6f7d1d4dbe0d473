#include "server/assets/scene_file.hpp"
#include "server/physics/saved_world.hpp"
#include "tests/storage/recorded.hpp"

namespace tumble::test {
namespace {

class Replay : public Recorded {
protected:
    [[nodiscard]] Process::Ended replay(std::vector<std::string> flags = {}) const {
        flags.insert(flags.begin(), {"tumble", "replay", file});
        return run(std::move(flags));
    }

    void expect_message(const std::vector<std::string>& flags, int status, const std::string& part) const {
        const Process::Ended ended = replay(flags);
        EXPECT_EQ(ended.status, status);
        EXPECT_THAT(ended.err, HasSubstr(part));
    }
};

TEST_F(Replay, ItVerifiesOnOtherThreadsAndLanes) {
    const Process::Ended ended = replay({"--threads", "3", "--simd-width", "4"});
    const std::string count = std::to_string(last);
    EXPECT_EQ(ended.status, 0);
    EXPECT_THAT(ended.out, testing::StartsWith("verified ticks 0 to " + count + " of world \"main\": " + count +
                                               " hashes match (threads 3, SIMD width "));
}

TEST_F(Replay, ItNamesTheFirstTickThatDiffers) {
    edit_file(file, server::FileKind::Recording, {}, [](server::TickRecord& record) {
        if (record.tick > 120) soften_kicks(record);
    });
    expect_message({}, 1, "tick 151 is the first that differs");
    EXPECT_EQ(replay({"--to", "150"}).status, 0);
}

TEST_F(Replay, OneFromAnotherEngineSaysSoAndIsExactAtItsKeyframes) {
    const std::vector<server::Block> blocks = blocks_in(file, server::FileKind::Recording);
    const Tick keyframe =
        std::ranges::find(blocks.begin() + 1, blocks.end(), server::BlockKind::StoredWorld, &server::Block::kind)->tick;
    // Compares only the kicked body's state. A hash would also cover the solver's cache, such as a character's ground.
    const auto state_at = [&](Tick tick) {
        const std::string out = replay({"--json", "--every", "0", "--no-events", "--to", std::to_string(tick)}).out;
        const std::size_t start = out.find(R"({"name":"bob")");
        return out.substr(start, out.find('}', start) - start);
    };
    const std::string before = state_at(110), at = state_at(keyframe);
    fake_other_engine();
    EXPECT_NE(state_at(110), before);
    EXPECT_EQ(state_at(keyframe), at);
    expect_message({}, 0, "is from engine version " + std::to_string(physics::engine_version + 6));
}

TEST_F(Replay, ItTellsACutFromDamage) {
    server::Buffer bytes = bytes_in(file);
    bytes.pop_back();
    put_bytes(file, bytes);
    expect_message({}, 0, "so tick " + std::to_string(last - 1) + " is its last whole one");
    bytes[bytes.size() / 2] ^= 1;
    put_bytes(file, bytes);
    expect_message({}, 2, "is damaged at byte ");
}

TEST_F(Replay, BadInputGetsAClearError) {
    expect_message({"--from", "9999"}, 2, "--from: must be from 0 to " + std::to_string(last));
    file = files("worlds/main").back();
    expect_message({}, 2, "is a checkpoint, not a recording");
    file = folder.path();
    expect_message({}, 2, "cannot be read: Is a directory");
    file = folder.write("empty", "");
    expect_message({}, 2, "is too short to be a recording");
}

TEST(ReplayOfAScene, ItPrintsWhatSimulateDoes) {
    const TemporaryFolder folder;
    const std::string scene = folder.write("scene.json", R"({"bodies": [
        {"name": "floor", "shape": {"type": "plane", "normal": [0, 1, 0], "d": 0}},
        {"name": "ball", "shape": {"type": "sphere", "radius": 0.5}, "position": [0, 1, 0], "restitution": 0.8}],
        "commands": [{"tick": 5, "type": "impulse", "body": "ball", "impulse": [500, 0, 0]}]})");
    ServerInstance instance({.storage = {.folder = folder.path()}}, server::load_scene(scene).value());
    instance.run(1500ms);
    instance.stop();

    const std::string file = server::list_folder(folder.path() / "recordings/main")->at(0);
    const auto lines = [](const Process::Ended& ended) { return ended.out.substr(0, ended.out.find("step_ms")); };
    const std::string replayed = lines(run({"tumble", "replay", file, "--json", "--to", "80", "--every", "7"}));
    EXPECT_EQ(replayed, lines(run({"tumble", "simulate", scene, "--ticks", "80", "--every", "7"})));
    EXPECT_THAT(replayed, HasSubstr("contact_begin"));
}

}  // namespace
}  // namespace tumble::test
