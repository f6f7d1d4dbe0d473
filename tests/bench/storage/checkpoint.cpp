// What checkpointing 10,000 bodies costs. Its argument is a folder that it may fill.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>

#include "server/storage/data_folder.hpp"
#include "server/storage/file.hpp"

namespace tumble::server {
namespace {

constexpr int body_count = 10'000;
constexpr int checkpoints = 20;
constexpr int ticks_between = 60;
constexpr int spawns_per_tick = 250;

template <class Work>
double milliseconds(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return 1000 * to_seconds(std::chrono::steady_clock::now() - start);
}

/// Named unit cubes in columns on a square grid. None sleeps, though that would not make the copy smaller.
Scene cubes(int height, double spacing) {
    Scene scene{.world = {.sleep = false}, .bodies = {{.name = "floor", .shape = Plane{{0, 1, 0}, 0}}}};
    const auto side = static_cast<int>(std::ceil(std::sqrt(static_cast<double>(body_count) / height)));
    for (int i = 0; i < body_count; ++i) {
        const int level = i % height, column = i / height % side, row = i / height / side;
        scene.bodies.push_back({.name = "cube number " + std::to_string(i),
                                .shape = Box{{0.5, 0.5, 0.5}},
                                .position = {spacing * column, 0.5 + level, spacing * row}});
    }
    return scene;
}

/// With `spawned`, the simulation starts with the floor alone, and the cubes come before the first checkpoint.
void measure(const char* name, Scene scene, bool spawned, const std::filesystem::path& path) {
    std::vector<BodyDef> late;
    if (spawned) late.assign(scene.bodies.rbegin(), scene.bodies.rend() - 1), scene.bodies.resize(1);
    const SimulationLimits limits{.resettable = true};
    const StorageSettings settings{.folder = path / name};
    const std::unique_ptr<Simulation> sim = Simulation::create(scene, limits).value();
    std::unique_ptr<DataFolder> folder = DataFolder::open(settings, limits).value().folder;
    folder->start_writing();
    const auto copy = std::make_shared<WorldCopy>();
    copy->notes.name = "main";
    copy->checkpoint = true;
    sim->copy_to(copy->sim);  // As a host does before a world's first tick.

    physics::Workers workers;
    std::vector<double> copying, writing;
    double preparing = 0;
    for (int i = 0; i < checkpoints; ++i) {
        for (int tick = 0; tick < ticks_between; ++tick) {
            preparing = std::max(preparing, milliseconds([&] { sim->prepare(copy->sim); }));
            for (int n = 0; n < spawns_per_tick && !late.empty(); ++n, late.pop_back()) {
                if (!sim->apply(Spawn{late.back()}, PlayerId::Server).ok()) std::abort();
            }
            sim->step(workers);
        }
        copying.push_back(milliseconds([&] { sim->copy_to(copy->sim); }));
        writing.push_back(milliseconds([&] { folder->keep(copy), folder->flush(); }));
    }
    folder.reset();
    const double restoring = milliseconds([&] { folder = DataFolder::open(settings, limits).value().folder; });
    const auto bytes = static_cast<double>(file_size(list_folder(settings.folder / "worlds/main")->back()));

    std::ranges::sort(copying);
    std::ranges::sort(writing);
    std::printf("%-7s %6zu contacts: copy %.2f ms (median), %.2f ms (worst); preparing %.2f ms (worst); ", name,
                sim->contact_count(), copying[checkpoints / 2], copying.back(), preparing);
    std::printf("write %.0f ms, restore %.0f ms, %.1f MB\n", writing[checkpoints / 2], restoring, bytes / 1e6);
}

}  // namespace
}  // namespace tumble::server

// NOLINTNEXTLINE(bugprone-exception-escape): a failure may as well end a benchmark
int main(int argc, char** argv) {
    using namespace tumble::server;
    if (argc != 2) return 2;
    measure("stacks", cubes(5, 2), false, argv[1]);
    measure("spawned", cubes(5, 2), true, argv[1]);
    measure("block", cubes(10, 1.01), false, argv[1]);
}
