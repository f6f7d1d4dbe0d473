#include "methods.hpp"

#include <cmath>
#include <numbers>
#include <random>
#include <string>

#include <benchmark/benchmark.h>

#include "tumble/physics/broadphase/spatial_index.hpp"
#include "tumble/physics/world.hpp"

namespace tumble::physics::bench {
namespace {

/// Circular orbits of radius 10 m at 10 m/s, for a minute. The moons are on no layer, so they only fly.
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

}  // namespace

void register_method_benchmarks() {
    using enum Integrator;
    for (const auto& [name, integrator] :
         {std::pair{"euler", Euler}, {"semi_implicit_euler", SemiImplicitEuler}, {"verlet", Verlet}, {"rk4", Rk4}}) {
        auto* const added = benchmark::RegisterBenchmark((std::string("orbit/") + name).c_str(), orbit, integrator);
        added->Iterations(1)->Arg(15)->Arg(30)->Arg(60)->Arg(120)->Arg(240);
    }
    for (const bool layer : {true, false}) {
        for (const auto& [name, index] : {std::pair{"bvh", SpatialIndex()}, {"quadtree", SpatialIndex(Quadtree(2))}}) {
            const std::string full_name = std::string("wander/") + (layer ? "layer/" : "cube/") + name;
            auto* const added = benchmark::RegisterBenchmark(full_name.c_str(), wander, index, layer);
            added->Iterations(10)->RangeMultiplier(10)->Range(1000, 100'000);
        }
    }
}

}  // namespace tumble::physics::bench
