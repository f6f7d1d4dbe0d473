#include "tests/bench/physics/methods.hpp"

#include <chrono>
#include <cmath>
#include <numbers>
#include <random>
#include <string>

#include <benchmark/benchmark.h>

#include "server/physics/broadphase/spatial_index.hpp"
#include "server/physics/history.hpp"
#include "server/physics/world.hpp"

namespace tumble::physics::bench {
namespace {

/// Circular orbits of radius 10 m at 10 m/s, for a minute. The moons are on no layer, so they never collide.
void orbit(benchmark::State& state, Integrator integrator) {
    constexpr int moons = 100, seconds = 60;
    const auto rate = static_cast<double>(state.range(0));
    World world = World::create({.tick_rate = rate, .gravity = {}, .integrator = integrator}).value();
    if (!world.add_field(Attractor{.strength = 1000})) std::abort();
    const ShapeRef shape = make_shape(Sphere{0.1F}).value();
    for (int i = 0; i < moons; ++i) {
        const double angle = 2 * std::numbers::pi * i / moons;
        const DVec3 out{std::cos(angle), 0, std::sin(angle)};
        if (!world.add_body(
                {.shape = shape, .position = out * 10, .velocity = {-10 * out.z, 0, 10 * out.x}, .layer = 0}))
            std::abort();
    }
    for ([[maybe_unused]] auto run : state) {
        for (int tick = 0; tick < seconds * state.range(0); ++tick) world.step();
    }
    const BodyState end = world.state(world.bodies()[0]);
    state.counters["error"] = length(end.position - DVec3{std::cos(seconds), 0, std::sin(seconds)} * 10);
    state.counters["energy_drift"] = (length_squared(end.velocity) / 2 - 1000 / length(end.position)) / 50 + 1;
    state.counters["body_steps"] = moons * seconds * rate;
}

/// Boxes of 1 m, one to 8 cubic metres, that wander in a layer 10 m thick or in a cube. Each moves and then finds its
/// neighbours.
void wander(benchmark::State& state, SpatialIndex index, bool layer) {
    const auto count = static_cast<Index>(state.range(0));
    const float volume = 8.0F * static_cast<float>(count);
    const Vec3 size = layer ? Vec3{std::sqrt(volume / 10), 10, std::sqrt(volume / 10)} : splat(std::cbrt(volume));
    std::mt19937 engine(1);
    const auto random = [&] { return std::generate_canonical<float, 24>(engine); };
    std::vector<Vec3> centers;
    const auto box_of = [&](Index item) { return bounds_around(centers[item], splat(0.5F)); };
    for (Index item = 0; item < count; ++item) {
        centers.push_back(scale(size, Vec3{random(), random(), random()}));
        index.insert(item, box_of(item));
    }

    std::size_t found = 0;
    for ([[maybe_unused]] auto run : state) {
        for (Index item = 0; item < count; ++item) {
            centers[item] += (Vec3{random(), random(), random()} - splat(0.5F)) * 0.4F;
            index.move(item, box_of(item));
        }
        for (Index item = 0; item < count; ++item) index.query(box_of(item), [&](Index) { ++found; });
    }
    benchmark::DoNotOptimize(found);
}

template <class Work>
double microseconds_of(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
}

/// 10,000 balls on a floor, of which `state.range(0)` bounce and the rest sleep. Each tick, a ray is cast 300 ms into
/// the past.
void look_back(benchmark::State& state) {
    constexpr int side = 100, settling = 60, ticks = 300;
    World world = World::create({}).value();
    if (!world.add_body({.shape = make_shape(Plane{}).value()})) std::abort();
    const ShapeRef shape = make_shape(Sphere{0.5F}).value();
    for (int i = 0; i < side * side; ++i) {
        const bool bounces = i < state.range(0);
        const auto [row, column] = std::div(i, side);
        const DVec3 place{2.0 * column, bounces ? 1 + 0.1 * (i % 7) : 0.5, 2.0 * row};
        if (!world.add_body({.shape = shape, .position = place, .restitution = bounces ? 1.0F : 0.0F})) std::abort();
    }
    History history(world, 30);
    for (int tick = 0; tick < settling; ++tick) {
        world.step();
        history.record(world);
    }
    for ([[maybe_unused]] auto run : state) {
        for (int tick = 0; tick < ticks; ++tick) {
            state.counters["step_us"] += microseconds_of([&] { world.step(); }) / ticks;
            state.counters["record_us"] += microseconds_of([&] { history.record(world); }) / ticks;
            const QueryFilter past{.past = &history, .moment = static_cast<double>(world.tick()) - 17.5};
            const auto cast = [&] { benchmark::DoNotOptimize(world.ray_cast({-5, 2, -4}, {50, 0, 60}, past)); };
            state.counters["ray_us"] += microseconds_of(cast) / ticks;
        }
    }
}

}  // namespace

void register_method_benchmarks() {
    using enum Integrator;
    for (const auto& [name, integrator] :
         {std::pair{"euler", Euler}, {"semi_implicit_euler", SemiImplicitEuler}, {"verlet", Verlet}, {"rk4", Rk4}}) {
        auto* const added = benchmark::RegisterBenchmark((std::string("orbit/") + name).c_str(), orbit, integrator);
        added->Iterations(1)->Arg(15)->Arg(30)->Arg(60)->Arg(120)->Arg(240);
    }
    benchmark::RegisterBenchmark("history", look_back)->Iterations(1)->Arg(0)->Arg(100)->Arg(10'000);
    for (const bool layer : {true, false}) {
        for (const auto& [name, index] : {std::pair{"bvh", SpatialIndex()}, {"quadtree", SpatialIndex(Quadtree(2))}}) {
            const std::string full_name = std::string("wander/") + (layer ? "layer/" : "cube/") + name;
            auto* const added = benchmark::RegisterBenchmark(full_name.c_str(), wander, index, layer);
            added->Iterations(10)->RangeMultiplier(10)->Range(1000, 100'000);
        }
    }
}

}  // namespace tumble::physics::bench
