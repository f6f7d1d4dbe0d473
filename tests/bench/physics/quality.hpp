#pragma once

#include "tests/bench/physics/engine.hpp"

// Measures of a result's accuracy, from poses alone. Lengths are in millimetres.
namespace tumble::physics::bench {

/// The last body's drift and sink, and how many bodies ended over 0.5 m from their start.
void judge_stack(const Scene& scene, const Engine& engine, Figures& figures);
/// Adds the number of bodies that have escaped from a pit.
void judge_pit(const Scene& scene, const Engine& engine, double half_size, Figures& figures);
void judge_terrain(const Scene& scene, const Engine& engine, Figures& figures);
/// The deepest and the mean overlap of dynamic bodies, by their exact shapes.
void judge_overlap(const Scene& scene, const Engine& engine, Figures& figures);
/// Updates the largest separation that any joint has had so far.
void judge_pins(const Scene& scene, const Engine& engine, Figures& figures);

/// How many cars are not on their wheels, and how far they have come on average.
void judge_cars(const Scene& scene, const Engine& engine, Figures& figures);
std::size_t count_awake(const Scene& scene, const Engine& engine, std::size_t bodies);

}  // namespace tumble::physics::bench
