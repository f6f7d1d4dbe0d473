#pragma once

// All of tumble::physics: the engine. docs/physics.md is its manual.

#include "server/physics/geometry.hpp"
#include "server/physics/history.hpp"
#include "server/physics/limits.hpp"
#include "server/physics/saved_world.hpp"
#include "server/physics/world.hpp"
