#pragma once

#include "tests/bench/physics/engine.hpp"

// Measures of a result's accuracy, from the bodies' states alone. Lengths are in millimetres.
namespace tumble::physics::bench {

using Judge = void (*)(const Scene&, const Engine&, Figures&);

/// The last body's drift and sink, and how many bodies ended over 0.5 m from their start.
void judge_stack(const Scene& scene, const Engine& engine, Figures& figures);
/// Adds the number of bodies that have passed through the ground or the walls.
void judge_escapes(const Scene& scene, const Engine& engine, Figures& figures);
/// The deepest and the mean overlap of dynamic bodies, by their exact shapes.
void judge_overlap(const Scene& scene, const Engine& engine, Figures& figures);
/// The kinetic energy, as a percentage of that at the start.
void judge_energy(const Scene& scene, const Engine& engine, Figures& figures);
/// How many cars are not on their wheels, and how far they have come on average.
void judge_cars(const Scene& scene, const Engine& engine, Figures& figures);

/// The largest distance between the two anchors of a joint after a step.
double widest_joint_gap(const Scene& scene, const Engine& engine, int step);
/// Of the first `bodies`, as they are after the last step.
std::size_t count_awake(const Scene& scene, const Engine& engine, std::size_t bodies);

}  // namespace tumble::physics::bench
