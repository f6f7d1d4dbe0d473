#include "server/storage/ledger_file.hpp"
#include "tests/storage/server_instance.hpp"

namespace tumble::test {
namespace {

class LedgerDamage : public Stored {
protected:
    server::Ledger read() {
        warnings.clear();
        const auto log = [&](server::LogLevel /*level*/, const std::string& line) { warnings += line; };
        return server::LedgerFile(file).read(true, log).value();
    }

    fs::path file = folder.path() / "ledger";
    std::string warnings;
};

TEST_F(LedgerDamage, ACutAtAnyByteWarnsAndLosesNoId) {
    server::LedgerFile ledger(file);
    for (std::uint8_t i = 0; i < 6; ++i) {
        ledger.add({PlayerId{i < 3 ? 100'000U : 200'000U}, {{server::Buffer(16, i), 100}}});
        ASSERT_TRUE(ledger.write(0));
    }
    EXPECT_EQ(read().tokens.size(), 6U);
    EXPECT_EQ(read().last_player, PlayerId{200'000});
    EXPECT_EQ(warnings, "");

    const server::Buffer whole = bytes_in(file);
    for (std::size_t size = 0; size < whole.size(); ++size) {
        put_bytes(file, Bytes(whole).first(size));
        EXPECT_GE(read().last_player, PlayerId{200'000}) << size;
        EXPECT_THAT(warnings, HasSubstr("may be used again")) << size;
    }
}

TEST_F(LedgerDamage, AnIdThatNoCheckpointSawIsNotGivenOutAgain) {
    settings.storage.checkpoint_seconds = 100;
    PlayerId last = start()->enter({}).client.player();
    const auto expect_new_id = [&](const std::string& warning) {
        const auto instance = start();
        EXPECT_THAT(instance->rig.logged, HasSubstr(warning));
        const PlayerId id = instance->enter({}).client.player();
        EXPECT_GT(id, std::exchange(last, id));
    };
    fs::resize_file(file, fs::file_size(file) / 2);
    expect_new_id("ledger is cut short at byte 16");
    fs::remove(file);
    expect_new_id("ledger is missing");
    expect_new_id("is restored");
    read();
    EXPECT_EQ(warnings, "");
}

}  // namespace
}  // namespace tumble::test
