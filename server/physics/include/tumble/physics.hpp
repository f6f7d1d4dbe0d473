#pragma once

// All of tumble::physics: the engine. docs/physics.md is its manual.

#include "tumble/physics/geometry.hpp"
#include "tumble/physics/history.hpp"
#include "tumble/physics/limits.hpp"
#include "tumble/physics/saved_world.hpp"
#include "tumble/physics/world.hpp"
