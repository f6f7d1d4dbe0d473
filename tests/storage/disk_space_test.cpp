// Recordings give way to checkpoints on a small disk.

#include "server/storage/recorder.hpp"
#include "tests/storage/server_instance.hpp"

namespace tumble::test {
namespace {

class DiskSpace : public Stored {
protected:
    [[nodiscard]] std::uintmax_t bytes_under(const fs::path& inside) const {
        std::uintmax_t total = 0;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder.path() / inside))
            total += entry.is_directory() ? 0 : entry.file_size();
        return total;
    }

    [[nodiscard]] std::uintmax_t free_bytes() const {
        return capacity - std::min(capacity, bytes_under(".") + other_files);
    }

    static constexpr std::uintmax_t capacity = 200'000;
    std::atomic<std::uintmax_t> other_files = 0;
    server::DiskGauge gauge = [this](const fs::path& /*folder*/) {
        return fs::space_info{capacity, free_bytes(), free_bytes()};
    };
};

TEST_F(DiskSpace, RecordingsLeaveRoomForCheckpoints) {
    ServerInstance instance(settings, busy_scene(), gauge);
    instance.run(3s);
    const fs::path first = files("recordings/main").at(0);
    for (int second = 0; second < 40; ++second) {
        instance.run(1s);
        EXPECT_GE(free_bytes(), capacity / 10 + fs::file_size(files("worlds/main").back()) / 2);
    }
    EXPECT_FALSE(fs::exists(first));
    EXPECT_GT(bytes_under("recordings"), capacity / 2);
    EXPECT_THAT(instance.rig.logged, testing::Not(HasSubstr("failed")));

    other_files = capacity - bytes_under("worlds") - capacity / 10;
    instance.run(3s);
    EXPECT_EQ(bytes_under("recordings"), 0U);
    EXPECT_THAT(instance.rig.logged, HasSubstr("recording world \"main\" failed: the disk is nearly full"));

    other_files = 0;
    instance.run(3s);
    EXPECT_THAT(instance.rig.logged, HasSubstr("recording world \"main\" works again"));
}

TEST_F(DiskSpace, AWriteThatFindsNoSpaceTakesItFromTheOldestRecordings) {
    fs::create_directories(folder.path() / "recordings/main");
    for (int age = 0; age < 10; ++age) {
        const std::string file = folder.write("recordings/main/" + std::to_string(age) + ".recording", "ten bytes.");
        fs::last_write_time(file, fs::file_time_type::clock::now() - age * 1h);
    }
    server::Recorder recorder(folder.path() / "recordings", 1'000'000, server::disk_space);
    const auto write_within = [&](std::uintmax_t most, int error) {
        return recorder.give_way_to([&]() -> Result<void> {
            if (bytes_under("recordings") < most) return {};
            return server::cannot("write", "file", {error, std::generic_category()});
        });
    };
    EXPECT_FALSE(write_within(0, EACCES));
    EXPECT_EQ(files("recordings/main").size(), 10U);
    EXPECT_TRUE(write_within(95, ENOSPC));
    EXPECT_EQ(files("recordings/main").back().filename(), "8.recording");
    EXPECT_TRUE(write_within(70, EDQUOT));
    EXPECT_TRUE(fs::exists(folder.path() / "recordings/main/0.recording"));
    EXPECT_FALSE(write_within(0, ENOSPC));
    EXPECT_EQ(bytes_under("recordings"), 0U);
}

}  // namespace
}  // namespace tumble::test
