#pragma once

#include <memory>

#include "tumble/ops/config.hpp"
#include "tumble/room/room.hpp"

namespace tumble::server {

/// Checks all that can be checked of a config without listening, and makes the world that it names.
Result<std::unique_ptr<Room>> prepare_main_world(const Config& config);

}  // namespace tumble::server
