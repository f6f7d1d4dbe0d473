#pragma once

#include <memory>

#include "tumble/net/security.hpp"
#include "tumble/ops/config.hpp"
#include "tumble/room/room.hpp"

namespace tumble::server {

struct Prepared {
    Security security;
    std::unique_ptr<Room> main_world;
};

/// Checks all that can be checked of a config without listening, and makes the world that it names.
Result<Prepared> prepare_server(const Config& config);

}  // namespace tumble::server
