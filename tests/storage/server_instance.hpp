#pragma once

#include <fstream>

#include "protocol/message/text.hpp"
#include "sdk/io/read_file.hpp"
#include "server/storage/data_folder.hpp"
#include "server/storage/encoding.hpp"
#include "server/storage/file.hpp"
#include "tests/e2e/process.hpp"
#include "tests/host/authority.hpp"

namespace tumble::test {

namespace fs = std::filesystem;
using testing::HasSubstr;

/// One run of a server on a data folder. Destroying it without calling stop() simulates a crash.
class ServerInstance {
public:
    ServerInstance(const server::HostSettings& settings, const server::Scene& scene,
                   const server::DiskGauge& gauge = server::disk_space)
        : rig(settings, [&](server::Host& host) {
              const server::SimulationLimits limits = simulation_limits(settings.limits);
              auto opened = server::DataFolder::open(settings.storage, limits, gauge);
              if (!opened) throw std::runtime_error(opened.error().message);
              folder_ = std::move(opened->folder);
              const Result<void> restored = host.restore(*folder_, std::move(opened->restored));
              if (!restored) throw std::runtime_error(restored.error().message);
              if (host.worlds().size() == 0)
                  (void)host.worlds().add("main", server::Simulation::create(scene, limits).value());
              folder_->start_writing();
              host.poll_archive();
          }) {}

    /// Advances virtual time. Disk writes are flushed along the way, so they take no virtual time.
    void run(Duration duration) {
        for (const Time end = rig.now() + duration; rig.now() < end; folder_->flush()) rig.run(50ms);
        rig.host.poll_archive();
    }

    void stop() {
        rig.host.halt();
        rig.run_until([&] { return !rig.host.busy(); });
        EXPECT_TRUE(rig.host.save());
        rig.host.stop("it restarts");
        run(200ms);
    }

    Seat& enter(const ClientOptions& options, const std::string& world = "main") {
        Seat& seat = rig.connect(options);
        seat.client.join({world});
        EXPECT_TRUE(rig.run_until([&] { return seat.client.joined(); }));
        return seat;
    }

    [[nodiscard]] WorldInfo main() {
        const std::vector<WorldInfo> worlds = rig.host.worlds().list();
        return *std::ranges::find(worlds, "main", &WorldInfo::name);
    }

private:
    std::unique_ptr<server::DataFolder> folder_;

public:
    Rig rig;
};

class Stored : public testing::Test {
protected:
    [[nodiscard]] std::unique_ptr<ServerInstance> start(const server::Scene& scene = scene_with_floor()) const {
        return std::make_unique<ServerInstance>(settings, scene);
    }

    [[nodiscard]] Result<server::DataFolder::Opened> open() const {
        return server::DataFolder::open(settings.storage, simulation_limits(settings.limits));
    }

    [[nodiscard]] std::string refusal() const {
        const auto opened = open();
        return opened ? "" : opened.error().message;
    }

    /// The files in a subfolder of the data folder, oldest first.
    [[nodiscard]] std::vector<fs::path> files(const fs::path& inside) const {
        return server::list_folder(folder.path() / inside).value_or(std::vector<fs::path>{});
    }

    TemporaryFolder folder;
    server::HostSettings settings{
        .storage = {.folder = folder.path(), .checkpoint_seconds = 1, .return_seconds = 5, .keyframe_seconds = 2}};
};

inline server::Buffer bytes_in(const fs::path& file) {
    const std::string text = read_file(file, 1 << 30).value();
    return {text.begin(), text.end()};
}

inline void put_bytes(const fs::path& file, Bytes bytes) {
    std::ofstream(file, std::ios::binary).write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
}

inline std::vector<server::Block> blocks_in(const fs::path& file, server::FileKind kind) {
    std::vector<server::Block> blocks;
    server::BlockReader reader(file, kind);
    for (auto block = reader.next(); block; block = reader.next()) blocks.push_back(std::move(*block));
    return blocks;
}

/// Edits a file's worlds and tick records, and writes it back with valid checksums.
inline void edit_file(const fs::path& file, server::FileKind kind,
                      const std::function<void(server::StoredWorld&)>& edit_world,
                      const std::function<void(server::TickRecord&)>& edit_record = {}) {
    server::Buffer bytes = server::file_header(kind);
    const auto pass = [&](auto read, const auto& edit) {
        if (edit) edit(read.value());
        EXPECT_TRUE(append_block(bytes, read.value()));
    };
    for (const server::Block& block : blocks_in(file, kind)) {
        block.kind == server::BlockKind::StoredWorld ? pass(read_stored_world(block), edit_world)
                                                     : pass(read_tick_record(block), edit_record);
    }
    put_bytes(file, bytes);
}

/// Balls that never rest, a pendulum, fields, and commands that are still to come.
inline server::Scene busy_scene() {
    server::Scene scene = bouncing_balls(6);
    scene.bodies.push_back(ball("bob", {20, 5, 0}));
    scene.bodies.push_back({.name = "gate", .shape = Box{{3, 1, 3}}, .motion = Motion::Static, .trigger = true});
    scene.joints.push_back({.name = "rod", .a = "bob", .type = HingeJoint{{22, 5, 0}, {0, 0, 1}}});
    scene.fields = {Spring{"bob", {20, 9, 0}, 100, 1}, Attractor{{0, 50, 0}, 200}};
    scene.commands = {{10, {}, Force{"bob", {0, 300, 0}, Vec3{20, 5.2, 0}, 500}},
                      {20, {}, Despawn{""}},
                      {30, {}, SetValue{"phase", "one"}},
                      {200, {}, Spawn{ball("late", {-20, 3, 0})}}};
    return scene;
}

}  // namespace tumble::test
