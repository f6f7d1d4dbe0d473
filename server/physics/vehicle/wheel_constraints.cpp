#include "server/physics/vehicle/wheel_constraints.hpp"

namespace tumble::physics {
namespace {

constexpr std::size_t vehicles_per_job = 16;

}  // namespace

/// A body must have had every warm start before any of its constraints is solved. After the first substep only wheels
/// have theirs to apply, so a vehicle that moves only itself leaves that to push(), which saves a pass over memory.
void WheelConstraints::warm_start(const Problem& problem, int substep, Workers& workers) {
    if (substep == 0) {
        workers.for_ranges(alone_.size(), vehicles_per_job, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                if (i + 1 < end) alone_[i + 1]->prefetch_lists();
                alone_[i]->prepare(problem, substep);
            }
        });
    }
    for (VehicleSolver* vehicle : coupled_) vehicle->prepare(problem, substep);
}

void WheelConstraints::push(const Problem& problem, int substep, Workers& workers) {
    workers.for_ranges(alone_.size(), vehicles_per_job, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            if (i + 1 < end) alone_[i + 1]->prefetch_lists();
            if (substep > 0) alone_[i]->prepare(problem, substep);
            alone_[i]->push(problem);
        }
    });
    for (VehicleSolver* vehicle : coupled_) vehicle->push(problem);
}

void WheelConstraints::relax(const Problem& problem) {
    for (VehicleSolver* vehicle : coupled_) vehicle->relax(problem);
}

void WheelConstraints::store(const Problem& problem) {
    for (VehicleSolver* vehicle : alone_) vehicle->store(problem);
    for (VehicleSolver* vehicle : coupled_) vehicle->store(problem);
}

}  // namespace tumble::physics
