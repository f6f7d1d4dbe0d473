#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "tests/physics/soak/scene.hpp"

namespace tumble::physics::soak {

class Builder;

/// One kind of random scene.
struct Family {
    std::string_view name;
    void (*build)(Builder&);
};

std::span<const Family> families();
/// Consecutive seeds cycle through the families.
const Family& family_of(std::uint32_t seed);
/// A seed gives the same scene on every platform.
Scene scene_of(std::uint32_t seed);

}  // namespace tumble::physics::soak
