#pragma once

#include <tuple>

#include "server/physics/vehicle.hpp"

namespace tumble::physics {

/// All of a world's vehicles.
struct Vehicles {
    /// What the cache and the hash hold.
    static auto numbers(auto& /*v*/) { return std::tie(); }  // TODO
};

}  // namespace tumble::physics
