// Each benchmark is one scene in one engine. Run one to a process, as run.py does, or the memory figures mix.
#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <numbers>

#include <benchmark/benchmark.h>

#include "tests/bench/physics/engine.hpp"
#include "tests/bench/physics/methods.hpp"
#include "tests/bench/physics/quality.hpp"

namespace tumble::physics::bench {
namespace {

std::atomic<std::size_t> allocations = 0;

/// "VmRSS:" is resident memory and "VmHWM:" its peak.
double memory_kib(const std::string& key) {
    std::ifstream status("/proc/self/status");
    std::string word;
    while (status >> word && word != key) {
    }
    double kib = 0;
    status >> kib;
    return kib;
}

template <class Work>
double milliseconds_of(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

std::unique_ptr<Engine> load(MakeEngine make, const Scene& scene, const EngineOptions& options = {}) {
    std::unique_ptr<Engine> engine = make(scene, options);
    const std::size_t early = scene.bodies.size() - scene.late_bodies;
    engine->add(std::span(scene.bodies).first(early));
    for (const Pin& pin : scene.pins) engine->add(pin);
    if (scene.late_bodies > 0) {
        while (count_awake(scene, *engine, early) > 0) engine->step();
        engine->add(std::span(scene.bodies).subspan(early));
    }
    return engine;
}

/// Times the steps alone, from the first. A step here advances each of the worlds once.
Figures run_steps(
    std::span<const std::unique_ptr<Engine>> worlds, int steps, const std::function<void()>& after_each = [] {}) {
    Figures figures, stages_before, stages;
    for (const auto& world : worlds) world->add_stage_times(stages_before);
    double total = 0;
    int allocating_steps = 0;
    for (int step = 0; step < steps; ++step) {
        const std::size_t before = allocations;
        total += milliseconds_of([&] {
            for (const auto& world : worlds) world->step();
        });
        if (step >= steps - 50 && allocations != before) ++allocating_steps;
        after_each();
    }
    for (const auto& world : worlds) world->add_stage_times(stages);
    for (const auto& [stage, seconds] : stages)
        figures["stage " + stage] = 1000 * (seconds - stages_before[stage]) / steps;
    figures["ms"] = total / steps;
    figures["peak_mib"] = memory_kib("VmHWM:") / 1024;
    figures["allocating_steps"] = allocating_steps;
    return figures;
}

using Judge = void (*)(const Scene&, const Engine&, Figures&);

Figures run_scene(MakeEngine make, const Scene& scene, int steps, std::initializer_list<Judge> judges,
                  const EngineOptions& options = {}) {
    const std::unique_ptr<Engine> engine = load(make, scene, options);
    Figures figures = run_steps({&engine, 1}, steps);
    for (const Judge judge : judges) judge(scene, *engine, figures);
    return figures;
}

void judge_awake(const Scene& scene, const Engine& engine, Figures& figures) {
    figures["awake"] = static_cast<double>(count_awake(scene, engine, scene.bodies.size()));
}

void add_ray_figures(const Engine& engine, Figures& figures) {
    constexpr int rays = 200'000;
    const auto spread = [](int n, double prime) { return 24 * (std::fmod(n * std::sqrt(prime), 1) - 0.5); };
    std::vector<std::pair<DVec3, DVec3>> segments;
    segments.reserve(rays);
    for (int n = 0; n < rays; ++n)
        segments.emplace_back(DVec3{spread(n, 2), 20, spread(n, 3)}, DVec3{spread(n, 5), -0.5, spread(n, 7)});
    int hits = 0;
    std::array<double, 5> passes{};
    for (double& pass : passes) {
        hits = 0;
        pass = milliseconds_of([&] {
            for (const auto& [from, to] : segments) hits += engine.ray_cast(from, to) ? 1 : 0;
        });
    }
    std::ranges::sort(passes);
    figures["rays_ms"] = passes[passes.size() / 2];
    figures["missed"] = rays - hits;
}

/// The rays and the saving are timed on the pile as it ends.
Figures run_pile(MakeEngine make) {
    const Scene scene = pile();
    const std::unique_ptr<Engine> engine = load(make, scene);
    Figures figures = run_steps({&engine, 1}, 400);
    judge_pit(scene, *engine, 13, figures);
    judge_overlap(scene, *engine, figures);
    add_ray_figures(*engine, figures);
    constexpr int saves = 10;
    if (engine->save()) {
        for (int i = 0; i < saves; ++i) figures["save_ms"] += milliseconds_of([&] { engine->save(); }) / saves;
    }
    return figures;
}

Figures run_chains(MakeEngine make) {
    const Scene scene = chains();
    const std::unique_ptr<Engine> engine = load(make, scene);
    Figures separations;
    Figures figures = run_steps({&engine, 1}, 300, [&] { judge_pins(scene, *engine, separations); });
    figures.merge(separations);
    return figures;
}

/// Each car holds 12 m/s, and weaves to either side of its lane every four seconds.
Figures run_vehicles(MakeEngine make, const EngineOptions& options = {}) {
    const Scene scene = vehicles();
    const std::unique_ptr<Engine> engine = load(make, scene, options);
    int step = 0;
    Figures figures = run_steps({&engine, 1}, 600, [&] {
        ++step;
        for (std::size_t car = 1; car < scene.bodies.size(); ++car) {
            const BodyState state = engine->state(car);
            const Vec3 forward = rotate(state.rotation, Vec3{0, 0, 1});
            const double wanted = 0.15 * std::sin(step * std::numbers::pi / 120 + static_cast<double>(car));
            engine->drive(car, static_cast<float>(std::clamp((12 - length(state.velocity)) / 4, 0.0, 0.5)),
                          static_cast<float>(std::clamp(2 * (wanted - forward.x), -1.0, 1.0)));
        }
    });
    judge_cars(scene, *engine, figures);
    return figures;
}

Figures run_rooms(MakeEngine make) {
    constexpr int count = 200;
    const double before = memory_kib("VmRSS:");
    std::vector<std::unique_ptr<Engine>> worlds;
    worlds.reserve(count);
    for (int index = 0; index < count; ++index) worlds.push_back(load(make, room(index)));
    Figures figures = run_steps(worlds, 200);
    figures["room_kib"] = (memory_kib("VmRSS:") - before) / count;
    for (int index = 0; index < count; ++index) judge_pit(room(index), *worlds[index], 3.5, figures);
    return figures;
}

Figures run_heaps(MakeEngine make, int count, BroadPhase broad_phase) {
    const Scene scene = heaps(count);
    const double before = memory_kib("VmRSS:");
    Figures figures = run_scene(make, scene, 100, {}, {.broad_phase = broad_phase});
    figures["bodies"] = static_cast<double>(scene.bodies.size() - 1);
    figures["grown_kib"] = figures["peak_mib"] * 1024 - before;
    return figures;
}

void add_benchmark(const std::string& name, const std::function<Figures()>& run) {
    const auto measure = [run](benchmark::State& state) {
        for ([[maybe_unused]] auto once : state) {
            const Figures figures = run();
            state.counters.insert(figures.begin(), figures.end());
            state.SetIterationTime(figures.at("ms") / 1000);
        }
    };
    benchmark::RegisterBenchmark(name.c_str(), measure)->Iterations(1)->UseManualTime()->Unit(benchmark::kMillisecond);
}

void register_scenes(const std::string& engine, MakeEngine make) {
    add_benchmark("pyramid/" + engine, [=] { return run_scene(make, pyramid(), 300, {judge_stack}); });
    add_benchmark("wall/" + engine, [=] { return run_scene(make, wall(), 200, {judge_stack}); });
    add_benchmark("pile/" + engine, [=] { return run_pile(make); });
    add_benchmark("terrain/" + engine, [=] { return run_scene(make, terrain(), 400, {judge_terrain, judge_overlap}); });
    add_benchmark("chains/" + engine, [=] { return run_chains(make); });
    add_benchmark("sleepers/" + engine, [=] { return run_scene(make, sleepers(), 300, {judge_awake}); });
    add_benchmark("rooms/" + engine, [=] { return run_rooms(make); });
    add_benchmark("column/" + engine, [=] { return run_scene(make, column(), 3600, {judge_stack}); });
    if (engine == "bullet") return;
    add_benchmark("vehicles/" + engine, [=] { return run_vehicles(make); });
    add_benchmark("vehicle_rays/" + engine, [=] { return run_vehicles(make, {.wheel_rays = true}); });
    add_benchmark("two_threads/" + engine, [=] { return run_scene(make, pile(), 400, {}, {.threads = 2}); });
    if (engine != "tumble") return;
    for (const int count : {1000, 10'000, 100'000}) {
        add_benchmark("heaps/bvh/" + std::to_string(count), [=] { return run_heaps(make, count, BroadPhase::Bvh); });
        add_benchmark("heaps/quadtree/" + std::to_string(count),
                      [=] { return run_heaps(make, count, BroadPhase::Quadtree); });
    }
}

}  // namespace
}  // namespace tumble::physics::bench

// The other forms of operator new end in these two.
[[gnu::noinline]] void* operator new(std::size_t size) {
    ++tumble::physics::bench::allocations;
    return std::malloc(size);
}

[[gnu::noinline]] void* operator new(std::size_t size, std::align_val_t alignment) {
    ++tumble::physics::bench::allocations;
    return std::aligned_alloc(static_cast<std::size_t>(alignment), size);
}

[[gnu::noinline]] void operator delete(void* block) noexcept { std::free(block); }
[[gnu::noinline]] void operator delete(void* block, std::size_t /*size*/) noexcept { std::free(block); }
[[gnu::noinline]] void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { std::free(block); }

int main(int argc, char** argv) {
    using namespace tumble::physics::bench;
    for (const auto& [name, make] : engines()) register_scenes(name, make);
    register_method_benchmarks();
    benchmark::Initialize(&argc, argv);
    benchmark::RunSpecifiedBenchmarks();
}
