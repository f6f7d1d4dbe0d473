#pragma once

#include <vector>

#include "server/physics/solver/solver.hpp"
#include "server/physics/vehicle/vehicle_solver.hpp"

namespace tumble::physics {

/// The vehicles of one solve. Those that move only their own chassis are solved in parallel, and then the others in
/// order, so the number of threads cannot matter.
class WheelConstraints final : public MovingConstraints {
public:
    void clear() { alone_.clear(), coupled_.clear(); }
    /// The vehicle must have been bound to the solver's bodies.
    void add(VehicleSolver& vehicle) { (vehicle.moves_its_ground() ? coupled_ : alone_).push_back(&vehicle); }

    void warm_start(const Problem& problem, int substep, Workers& workers) override;
    void push(const Problem& problem, int substep, Workers& workers) override;
    void relax(const Problem& problem) override;
    void store(const Problem& problem) override;

private:
    std::vector<VehicleSolver*> alone_, coupled_;
};

}  // namespace tumble::physics
