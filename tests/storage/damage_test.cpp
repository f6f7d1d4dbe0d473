#include <xxhash.h>

#include "server/storage/stored_worlds.hpp"
#include "tests/storage/server_instance.hpp"

namespace tumble::test {
namespace {

class Damage : public Stored {
protected:
    Damage() {
        start(busy_scene())->run(2500ms);
        checkpoints = files("worlds/main");
    }

    static void flip(const fs::path& file, std::size_t at) {
        server::Buffer bytes = bytes_in(file);
        bytes.at(at) ^= 1;
        put_bytes(file, bytes);
    }

    std::vector<fs::path> checkpoints;  ///< Written at 0, 1 and 2 s.
};

TEST_F(Damage, TheNewestFallsBackToTheOneBeforeAndIsKept) {
    flip(checkpoints.at(2), 1000);
    const server::Buffer damaged = bytes_in(checkpoints[2]);
    const auto instance = start();
    EXPECT_NEAR(static_cast<double>(instance->main().tick), 60, 1);
    EXPECT_THAT(instance->rig.logged, HasSubstr("0000000003.checkpoint is damaged at byte 16; falling back"));
    instance->run(5s);
    EXPECT_EQ(bytes_in(checkpoints[2].string() + ".damaged"), damaged);
}

TEST_F(Damage, AnyChangedBitOrCutIsNoticed) {
    const server::Buffer whole = bytes_in(checkpoints.at(2));
    const auto reads = [&] { return server::BlockReader(checkpoints[2], server::FileKind::Checkpoint).next(); };
    for (std::size_t at = 0; at < whole.size(); at += at < 64 ? 1 : 97) {
        put_bytes(checkpoints[2], Bytes(whole).first(at));
        EXPECT_FALSE(reads()) << at;
        put_bytes(checkpoints[2], whole);
        flip(checkpoints[2], at);
        const auto read = reads();
        EXPECT_TRUE(!read && read.error().cause == server::ReadStop::Cause::Damaged) << at;
    }
}

TEST_F(Damage, WithNoWholeCheckpointTheServerRefusesAndTouchesNothing) {
    for (const fs::path& file : checkpoints) fs::resize_file(file, 500);
    EXPECT_THAT(refusal(), HasSubstr("is whole (the newest is cut short at byte 16); move that folder away"));
    EXPECT_EQ(files("worlds/main"), checkpoints);
}

TEST_F(Damage, ANewerFormatIsRefusedAndNotTakenForDamage) {
    server::Buffer bytes = bytes_in(checkpoints.at(2));
    bytes[8] = 3;
    std::fill_n(&bytes[12], 4, 0);
    const std::uint64_t check = XXH3_64bits(bytes.data(), 16);
    std::memcpy(&bytes[12], &check, 4);
    put_bytes(checkpoints[2], bytes);
    EXPECT_THAT(refusal(), HasSubstr("has format version 3, and this program reads up to 2"));
    EXPECT_EQ(files("worlds/main"), checkpoints);
}

TEST_F(Damage, AHalfWrittenCheckpointIsPassedOverAndReplaced) {
    put_bytes(folder.path() / "worlds/main/0000000004.checkpoint.part", server::Buffer(10));
    const auto instance = start();
    EXPECT_THAT(instance->rig.logged, testing::Not(HasSubstr("damaged")));
    instance->run(1100ms);
    EXPECT_EQ(files("worlds/main").back().filename(), "0000000004.checkpoint");
}

TEST_F(Damage, ADamagedLedgerIsReportedAndTheWorldsStillOpen) {
    flip(folder.path() / "ledger", 45);
    EXPECT_THAT(start()->rig.logged, HasSubstr("ledger is damaged at byte 16"));
}

TEST_F(Damage, NonsenseWithAGoodChecksumIsRefusedOrHarmless) {
    const server::Block whole = blocks_in(checkpoints.at(2), server::FileKind::Checkpoint).at(0);
    std::mt19937 random(5);
    physics::Workers workers;
    int opened = 0, refused = 0;
    for (int round = 0; round < 2000; ++round) {
        server::Block block = whole;
        for (int i = 0; i <= round % 3; ++i) block.payload[random() % block.payload.size()] = random() % 256;
        const auto rebuilt = read_stored_world(block).and_then(
            [](server::StoredWorld&& stored) { return rebuild_world(std::move(stored), {.resettable = true}); });
        ++(rebuilt ? opened : refused);
        if (!rebuilt) continue;
        server::Simulation& sim = *rebuilt->world.sim;
        server::Frame frame(sim);
        for (int tick = 0; tick < 3; ++tick) {
            if (tick == 2) sim.reset();
            frame.apply(sim, sim.step(workers));
        }
    }
    EXPECT_GT(opened, 100);
    EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace tumble::test
