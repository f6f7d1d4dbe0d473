// Each benchmark is one scene in one engine. Run one to a process, as run.py does, or the memory figures mix.
#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <numeric>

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

/// Adds and removes the bodies and the joints that are due before a step.
void populate(const Scene& scene, Engine& engine, int step) {
    const std::span early = std::span(scene.bodies).first(scene.bodies.size() - scene.late_bodies);
    for (std::size_t i = 0; i < early.size(); ++i) {
        if (early[i].last_step == step) engine.remove(i);
    }
    engine.add(std::span<const SceneBody>(std::ranges::equal_range(early, step, {}, &SceneBody::first_step)));
    for (const SceneJoint& joint : scene.joints) {
        if (scene.bodies[joint.a].first_step == step) engine.add(joint);
    }
}

std::unique_ptr<Engine> load(MakeEngine make, const Scene& scene, const EngineOptions& options = {}) {
    std::unique_ptr<Engine> engine = make(scene, options);
    populate(scene, *engine, 0);
    if (scene.late_bodies > 0) {
        while (count_awake(scene, *engine, scene.bodies.size() - scene.late_bodies) > 0) engine->step();
        engine->add(std::span(scene.bodies).last(scene.late_bodies));
    }
    return engine;
}

double mean_of(std::span<const double> values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// The largest ratio of a step's time to the mean of the second around it. The first step, which finds every pair,
/// is left out.
double worst_spike(std::span<const double> times) {
    constexpr std::size_t half_second = 30;
    times = times.subspan(1);
    double worst = 0;
    for (std::size_t i = 0; i < times.size(); ++i) {
        const std::size_t first = i - std::min(i, half_second), last = std::min(i + half_second, times.size());
        worst = std::max(worst, times[i] / mean_of(times.subspan(first, last - first)));
    }
    return worst;
}

/// Times the steps alone, from the first. A step here advances each of the worlds once.
Figures run_steps(
    std::span<const std::unique_ptr<Engine>> worlds, int steps,
    const std::function<void(int step)>& before_each = [](int) {}) {
    Figures figures, stages_before, stages;
    for (const auto& world : worlds) world->add_stage_times(stages_before);
    std::vector<double> times(static_cast<std::size_t>(steps));
    int allocating_steps = 0;
    for (int step = 0; step < steps; ++step) {
        before_each(step);
        const std::size_t before = allocations;
        times[static_cast<std::size_t>(step)] = milliseconds_of([&] {
            for (const auto& world : worlds) world->step();
        });
        if (step >= steps - 50 && allocations != before) ++allocating_steps;
    }
    for (const auto& world : worlds) world->add_stage_times(stages);
    for (const auto& [stage, seconds] : stages)
        figures["stage " + stage] = 1000 * (seconds - stages_before[stage]) / steps;
    figures["ms"] = mean_of(times);
    figures["worst_ms"] = std::ranges::max(std::span(times).subspan(1));
    figures["spike"] = worst_spike(times);
    figures["peak_mib"] = memory_kib("VmHWM:") / 1024;
    figures["allocating_steps"] = allocating_steps;
    return figures;
}

Figures play(const Scene& scene, const std::unique_ptr<Engine>& engine, std::span<const Judge> judges) {
    double joint_gap = 0;
    Figures figures = run_steps({&engine, 1}, scene.steps, [&](int step) {
        if (step > 0) {
            joint_gap = std::max(joint_gap, widest_joint_gap(scene, *engine, step - 1));
            populate(scene, *engine, step);
        }
        if (scene.script) scene.script(*engine, step);
    });
    if (!scene.joints.empty()) figures["joint_gap"] = joint_gap;
    if (scene.sleep) figures["awake"] = static_cast<double>(count_awake(scene, *engine, scene.bodies.size()));
    judge_escapes(scene, *engine, figures);
    for (const Judge judge : judges) judge(scene, *engine, figures);
    return figures;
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
    Figures figures = play(scene, engine, std::array{judge_overlap});
    add_ray_figures(*engine, figures);
    constexpr int saves = 10;
    if (engine->save()) {
        for (int i = 0; i < saves; ++i) figures["save_ms"] += milliseconds_of([&] { engine->save(); }) / saves;
    }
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
    for (int index = 0; index < count; ++index) judge_escapes(room(index), *worlds[index], figures);
    return figures;
}

Figures run_heaps(MakeEngine make, int count, BroadPhase broad_phase) {
    const Scene scene = heaps(count);
    const double before = memory_kib("VmRSS:");
    Figures figures = play(scene, load(make, scene, {.broad_phase = broad_phase}), {});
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
    const auto add = [&](const std::string& name, Scene (*build)(), const std::vector<Judge>& judges = {},
                         const EngineOptions& options = {}) {
        add_benchmark(name + "/" + engine, [=] {
            const Scene scene = build();
            return play(scene, load(make, scene, options), judges);
        });
    };
    add("pyramid", pyramid, {judge_stack});
    add("wall", [] { return wall(100, 200); }, {judge_stack});
    add("large_pyramid", [] { return wall(60, 120); }, {judge_stack});
    add("column", column, {judge_stack});
    add("terrain", terrain, {judge_overlap});
    add("chains", chains);
    add("sleepers", sleepers);
    add_benchmark("pile/" + engine, [=] { return run_pile(make); });
    add_benchmark("rooms/" + engine, [=] { return run_rooms(make); });
    if (engine == "bullet") return;

    add("cylinders", cylinders, {judge_overlap});
    add("hulls", [] { return hulls(30, 44); }, {judge_overlap});
    add("fine_hulls", [] { return hulls(100, 200); }, {judge_overlap});
    add("furniture", furniture);
    add("junkyard", junkyard);
    add("convex_vs_mesh", convex_vs_mesh);
    add("trees", [] { return trees(1); });
    add("fine_trees", [] { return trees(0.5); });
    add("logs", logs);
    add("crowd", crowd);
    add("high_speed", high_speed);
    add("bouncers", bouncers, {judge_energy});
    add("joint_grid", joint_grid);
    add("ragdolls", [] { return ragdolls(1, 50); });
    add("ragdoll_field", [] { return ragdolls(5, 2); });
    add("rain", rain);
    add("cars", cars);
    add("car_into_boxes", car_into_boxes);
    add("vehicles", vehicles, {judge_cars});
    add("vehicle_rays", vehicles, {judge_cars}, {.wheel_rays = true});
    add("two_threads/pile", pile, {}, {.threads = 2});
    add("two_threads/ragdolls", [] { return ragdolls(1, 50); }, {}, {.threads = 2});
    add("two_threads/cars", cars, {}, {.threads = 2});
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
