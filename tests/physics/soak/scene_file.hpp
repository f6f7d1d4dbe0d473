#pragma once

#include <string>
#include <string_view>

#include "tests/physics/soak/scene.hpp"

namespace tumble::physics::soak {

/// The text of a scene file whose bodies are named b0, b1 and so on. Its comments give `title`, the number of ticks to
/// run, and the hash that `tumble simulate` then prints.
std::string scene_file(const Scene& scene, std::string_view title);

}  // namespace tumble::physics::soak
