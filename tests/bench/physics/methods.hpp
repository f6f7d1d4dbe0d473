#pragma once

namespace tumble::physics::bench {

/// Benchmarks of the choices that a world has: its integrator and its broad phase.
void register_method_benchmarks();

}  // namespace tumble::physics::bench
